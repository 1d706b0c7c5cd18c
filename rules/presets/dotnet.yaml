# A part: the test, lint and build loop of .NET runs free.
version: 1

policy:
  - id: dotnet-loop
    message: The test, lint and build loop should not prompt.
    must-allow: ["Bash(dotnet test)", "Bash(dotnet build)"]

permissions:
  allow:
    - Bash(dotnet test *)
    - Bash(dotnet build *)
    - Bash(dotnet format *)
    - Bash(dotnet restore *)
    - Bash(dotnet clean *)
    - Bash(dotnet list *)
    - Bash(dotnet --version)
    - Bash(dotnet --info)
