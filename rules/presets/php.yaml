# A part: the test, lint and build loop of PHP runs free.
version: 1

policy:
  - id: php-loop
    message: The test, lint and build loop should not prompt.
    must-allow: ["Bash(vendor/bin/phpunit)", "Bash(vendor/bin/phpstan analyse)"]

permissions:
  allow:
    - Bash(vendor/bin/phpunit *)
    - Bash(vendor/bin/pest *)
    - Bash(vendor/bin/phpstan *)
    - Bash(vendor/bin/phpcs *)
    - Bash(vendor/bin/php-cs-fixer *)
    - Bash(vendor/bin/pint *)
    - Bash(php artisan test *)
    - Bash(php --version)
    - Bash(composer test)
    - Bash(composer validate *)
    - Bash(composer show *)
    - Bash(composer outdated *)
