# The command lines of web and mobile frameworks.

programs:
  rails|django-admin|./manage.py|manage.py|./artisan|artisan|flask|wp|drush|symfony|hugo|jekyll|mkdocs|fastlane|pod: {subcommands: 1}
  django-admin|flask|mkdocs|uvicorn|gunicorn|celery|streamlit: {ecosystem: python}
  next|vite|nuxt|nuxi|astro|ng|nest|expo|react-native|react-scripts|gatsby|svelte-kit|storybook|docusaurus|vitepress:
    {subcommands: 1, ecosystem: node}

commands:
  loses-work:
    - rails|rake db:drop|db:reset|db:purge|db:rollback|db:schema:load|db:truncate_all|db:setup|db:seed:replant
    - rails|rake db:migrate:reset|db:migrate:down|db:migrate:redo|db:drop:all|db:fixtures:load
    - rails destroy|d <model> <User>
    - django-admin|./manage.py|manage.py flush|reset_db|dbshell
    - python|python3 manage.py|./manage.py flush|reset_db|dbshell
    - php artisan migrate:fresh|migrate:reset|migrate:refresh|migrate:rollback|db:wipe|queue:flush|queue:clear|model:prune
    - ./artisan|artisan migrate:fresh|migrate:reset|migrate:refresh|migrate:rollback|db:wipe|queue:flush|queue:clear
    - php bin/console doctrine:database:drop|doctrine:schema:drop|doctrine:fixtures:load
    - mix ecto.drop|ecto.reset|ecto.rollback
    - flask db downgrade
    - wp db drop|reset|import|query|clean
    - wp {!no-service}<post> delete|empty|uninstall
    - wp search-replace <old> <new>
    - drush sql-drop|sql:drop|site:install|si|sql-sync|sql:sync
    - celery <--app=app> purge
  runs-code:
    - rails runner|r|console|c|dbconsole|db <script.rb>
    - django-admin|./manage.py|manage.py|flask shell|shell_plus
    - ./artisan|artisan tinker
    - wp|drush eval|eval-file|shell|php:eval
    - uvicorn|gunicorn|hypercorn|daphne <app:app>
    - streamlit|fastapi run|dev <app.py>
  runs-project-script:
    - rails server|s|db:seed
    - django-admin|./manage.py|manage.py runserver
    - ./artisan|artisan serve|db:seed|queue:work|schedule:run
    - flask run
    - celery <--app=app> worker|beat
    - next|vite|nuxt|nuxi|astro|ng|nest|expo|react-native|react-scripts|gatsby|storybook dev|start|serve|preview|develop
    - vite $
    - fastlane <beta>
  publishes:
    - mkdocs gh-deploy
    - ng|docusaurus|hugo deploy
    - expo publish
    - pod trunk push
    - fastlane deliver|pilot|supply|release
  reads-secrets:
    - rails credentials:show|credentials:edit|secrets:show
  harmless:
    - rails test|t|routes|about|stats|notes|generate|g|new|version|middleware|initializers|zeitwerk:check|test:*
    - rails|rake db:migrate:status|db:version|db:schema:dump|db:create|db:test:prepare|assets:precompile|tmp:clear|log:clear
    - rails -v $
    - django-admin|./manage.py|manage.py test|check|showmigrations|makemigrations|sqlmigrate|diffsettings|inspectdb|version
    - django-admin|./manage.py|manage.py startapp|startproject|collectstatic|dumpdata|makemessages|compilemessages
    - python|python3 manage.py|./manage.py test|check|showmigrations|makemigrations|sqlmigrate|diffsettings|inspectdb|help
    - python|python3 manage.py|./manage.py startapp|collectstatic|dumpdata|makemessages|compilemessages|show_urls|version
    - php artisan test|list|about|help|env|migrate:status|optimize|optimize:clear|queue:failed|storage:link|make:*|*:list
    - php artisan config:cache|config:clear|route:cache|route:clear|view:cache|view:clear|cache:clear|db:show|model:show
    - ./artisan|artisan test|list|about|env|migrate:status|optimize|config:clear|cache:clear|view:clear|make:*|*:list
    - php bin/console list|about|cache:clear|cache:warmup|doctrine:migrations:status|debug:*|lint:*|make:*
    - flask routes
    - flask db current|history|heads|migrate|revision|show
    - wp *<plugin> list|get|status|version|search|check-update
    - drush status|st|cr|cache:rebuild|pm:list
    - next|vite|nuxt|nuxi|astro|ng|nest|react-scripts|gatsby|storybook|docusaurus|vitepress|hugo|jekyll|mkdocs build
    - next|nuxt|nuxi|astro|ng|nest|svelte-kit|react-scripts lint|test|info|check|sync|typecheck|generate|g|version|typegen
    - expo|react-native doctor|lint|config|export|info
    - hugo $
    - hugo version|list|config|new|env
    - hugo|jekyll|mkdocs serve|server
    - pod install|outdated|list|search|env

incidental:
  changes-infrastructure:
    - rails|rake db:migrate|db:prepare|db:migrate:up
    - django-admin|./manage.py|manage.py migrate|loaddata|createsuperuser|changepassword
    - python|python3 manage.py|./manage.py migrate|loaddata|createsuperuser|changepassword
    - php artisan migrate|down|up|key:generate
    - ./artisan|artisan migrate|down|up|key:generate
    - mix ecto.migrate|ecto.create|ecto.setup
    - flask db upgrade
    - wp {!no-service}<plugin> install|update|activate|deactivate|create|set
  runs-code-indirectly:
    - ng|astro|nuxi|expo add|update|install <some-package>
    - pod update
