# A part: the test, lint and build loop of Ruby runs free.
version: 1

policy:
  - id: ruby-loop
    message: The test, lint and build loop should not prompt.
    must-allow: ["Bash(bundle exec rspec)", "Bash(bundle exec rubocop)"]

permissions:
  allow:
    - Bash(bundle exec rspec *)
    - Bash(bundle exec rubocop *)
    - Bash(bundle exec rake test)
    - Bash(bundle exec rails test *)
    - Bash(bundle check)
    - Bash(bundle list *)
    - Bash(bundle outdated *)
    - Bash(bin/rails test *)
    - Bash(rake test)
    - Bash(rspec *)
    - Bash(rubocop *)
    - Bash(ruby --version)
