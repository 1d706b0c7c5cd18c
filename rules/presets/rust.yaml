# A part: the test, lint and build loop of Rust runs free.
version: 1

policy:
  - id: rust-loop
    message: The test, lint and build loop should not prompt.
    must-allow: ["Bash(cargo test)", "Bash(cargo build --release)", "Bash(cargo clippy)"]

permissions:
  allow:
    - Bash(cargo test *)
    - Bash(cargo build *)
    - Bash(cargo check *)
    - Bash(cargo clippy *)
    - Bash(cargo fmt *)
    - Bash(cargo doc *)
    - Bash(cargo bench *)
    - Bash(cargo nextest run *)
    - Bash(cargo tree *)
    - Bash(cargo metadata *)
    - Bash(cargo --version)
    - Bash(rustc --version)
    - Bash(rustup show)

  ask:
    # A flag that runs other code
    - Bash(cargo *--config*)
