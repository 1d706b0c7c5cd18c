# Hosting, identity, payment and secret vendors.

programs:
  vercel|netlify|firebase|wrangler|supabase|serverless|sls|sst|clasp|eas|railway: {subcommands: 1, ecosystem: node}
  fly|flyctl|heroku|kamal|vault|op|bw|doppler|infisical|stripe|sentry-cli|ngrok|cloudflared|tailscale: {subcommands: 1}
  auth0: {subcommands: 2, options: [--tenant:<example.auth0.com>, --debug, --no-input]}
  okta|pscale|neonctl|turso: {subcommands: 2}
  sops|pass: {subcommands: 1}

commands:
  changes-infrastructure:
    - serverless|sls|sst deploy
    - serverless|sls|sst remove|rollback|invoke
    - vercel remove|rm|rollback|promote|redeploy
    - vercel env|domains|dns|alias|certs|project|secrets add|rm|remove|set|update|buy|move
    - netlify sites:delete|sites:create|env:set|env:unset|env:import|env:clone|api
    - firebase firestore:delete|functions:delete|database:remove|database:set|database:update|auth:import
    - firebase hosting:disable|hosting:channel:delete|functions:secrets:set|functions:secrets:destroy|projects:create
    - wrangler delete|rollback
    - wrangler {!no-service}<d1> **delete|create|put|apply|execute|bulk|restore
    - supabase db|config push
    - supabase projects|functions|secrets|branches delete|create|set|unset
    - fly|flyctl destroy|launch
    - fly|flyctl {!no-service}<apps> **destroy|create|delete|remove|set|unset|import|restart|stop|start|update|add|attach|run
    - fly|flyctl scale count|vm|memory
    - heroku apps:destroy|pg:reset|destroy|create|restart|rollback|scale
    - heroku config:set|config:unset|apps:create|addons:create|addons:destroy|domains:add|domains:remove
    - heroku ps:scale|ps:restart|ps:stop|releases:rollback|pipelines:promote|pg:promote|access:add|access:remove
    - heroku maintenance:on|maintenance:off|pg:backups:restore|pg:push|pg:copy|apps:rename|container:release
    - railway down|delete|redeploy|add
    - kamal deploy|redeploy|setup|rollback|remove
    - auth0|okta {!no-service}<users> **delete|rm|create|update|import|add|remove|assign|unblock|deploy|enable|disable|set
    - auth0 api post|put|patch|delete|POST|PUT|PATCH|DELETE <users>
    - auth0 api -d|--data:<{}> <users>
    - auth0 users|roles unblock|import
    - pscale|neonctl|turso {!no-service}<database> delete|destroy|create|reset|restore|deploy|promote
    - vault write|delete|patch
    - vault {!no-service}<kv> put|delete|destroy|patch|write|enable|disable|revoke|seal|create|rollback
    - op item|vault|document|user delete|edit|create
    - bw delete|edit|create
    - doppler|infisical secrets set|delete|upload
    - stripe post|delete|trigger
    - stripe {!no-service}<customers> create|update|delete|cancel|capture|confirm
    - cloudflared tunnel create|delete|route
  runs-code:
    - heroku run|ps:exec|pg:psql|redis:cli
    - fly|flyctl ssh|console
    - railway run|shell|ssh|connect
    - op|doppler|infisical run -- ...<./script.sh>
    - sops exec-env|exec-file <secrets.yaml> <./script.sh>
    - clasp run
  runs-project-script:
    - vercel|netlify|wrangler|sst dev
    - firebase serve|emulators:start|emulators:exec
    - supabase functions serve
  loses-work:
    - supabase db reset
    - supabase stop --no-backup
    - pass rm|remove|delete <example>
  publishes:
    - vercel|netlify|firebase|fly|flyctl|wrangler|clasp deploy
    - vercel $
    - vercel --prod
    - wrangler publish
    - wrangler pages|versions deploy|upload
    - supabase functions deploy
    - firebase hosting:channel:deploy|hosting:clone|database:push|appdistribution:distribute
    - heroku container:push
    - railway up
    - clasp push|undeploy
    - eas submit|update|build|deploy
    - sentry-cli releases|sourcemaps|debug-files new|finalize|upload|delete
    - ngrok http|tcp|start <3000>
    - cloudflared tunnel run
    - tailscale funnel|serve <3000>
  reads-secrets:
    - op read|inject <op://vault/item/password>
    - op item|document get <example>
    - vault read
    - vault kv get <secret/app>
    - bw get|list|export|unlock
    - pass show <example>
    - sops decrypt <secrets.yaml>
    - sops -d|--decrypt <secrets.yaml>
    - doppler|infisical secrets|export
    - heroku config|config:get|auth:token|pg:credentials:url|redis:credentials
    - vercel env pull
    - netlify env:get|env:list
    - firebase functions:secrets:access|functions:config:get|auth:export|login:ci
    - fly|flyctl auth token
    - fly|flyctl tokens create
    - railway variables
    - supabase projects api-keys
    - stripe config --list
    - auth0 test token|login
    - auth0 apps show|list -r|--reveal-secrets
  harmless:
    - vercel ls|list|inspect|logs|whoami|build
    - vercel env|domains|dns|alias|certs|project|teams ls|list|inspect
    - netlify status|build|logs|open|watch|*:list|logs:*
    - firebase *:list|*:get|functions:log|firestore:indexes|use<projects:list>
    - wrangler whoami|tail|types|docs
    - wrangler *<d1> **list|info|get|view|status
    - wrangler deploy --dry-run
    - supabase status|start|stop|init|gen|inspect|test|services
    - supabase db diff|lint|dump
    - supabase projects|functions|secrets|branches|migration|orgs list|new
    - serverless|sls info|print|package|logs|metrics|doctor
    - fly|flyctl status|logs|version|releases|doctor|platform|dashboard
    - fly|flyctl *<apps> list|ls|show|status|whoami|validate
    - heroku apps|ps|logs|releases|addons|domains|status|whoami|auth:whoami|pg|pipelines|regions|version|*:info
    - railway status|logs|list|whoami
    - clasp status|list|logs|versions|deployments
    - eas whoami|*:list|*:view
    - auth0|okta *<users> **list|ls|show|search|search-by-email|tail|open|diff|stats|get
    - auth0 api <users>
    - pscale|neonctl|turso *<database> list|show|get|diff
    - vault status|list|version
    - vault kv|secrets|auth|policy|audit list
    - op whoami
    - op item|vault|account|user list
    - bw status|sync
    - pass ls|list|find
    - stripe get|logs|version|status
    - stripe *<customers> list|retrieve
    - sentry-cli info
    - ngrok|cloudflared version|diagnose
    - tailscale status|ip|ping|netcheck|version
    - cloudflared tunnel list|info
    - fly|flyctl|firebase|heroku|vercel open
    - firebase|wrangler|vercel|netlify init

incidental:
  changes-infrastructure:
    - supabase migration up|down|repair|squash
  loses-work:
    - clasp|vercel pull
  changes-machine:
    - vercel|netlify|firebase|wrangler|supabase|heroku|railway|auth0|okta|clasp|eas|stripe|vault|doppler login|logout
    - vercel|netlify|supabase|railway link|unlink
    - fly|flyctl auth login|logout
    - auth0 tenants|apps use <example>
    - tailscale up|down|set|logout
