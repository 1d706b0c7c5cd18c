# Google Cloud, Azure and the other clouds. Their verb ends a path of groups, so it is written behind `**`.

programs:
  gcloud:
    subcommands: 3
    flags-anywhere: true
    options: [--project:<prod>, --format:<json>, --quiet|-q, --account:<deploy>, --configuration:<prod>]
    narrower: gcloud projects list *
  gsutil: {subcommands: 1, options: [-m, -q, -u:<prod>, -o:<GSUtil:parallel_thread_count=4>, -h:<Cache-Control:no-cache>]}
  bq: {subcommands: 1, options: [--project_id:<prod>, --location:<US>, --format:<json>]}
  az: {subcommands: 2, options: [-o|--output:<table>, --subscription:<prod>], narrower: az account show *}
  azd|azcopy|func: {subcommands: 1}
  doctl|hcloud|oci|scw|linode-cli|openstack: {subcommands: 2}

commands:
  changes-infrastructure:
    - gcloud compute instances delete <web>
    - gcloud {!no-service}<compute> **delete|create|update|deploy|patch|import|restore|rollback|resize|upgrade|replace
    - gcloud {!no-service}<compute> **start|stop|reset|restart|suspend|resume|pause|enable|disable|cancel|destroy
    - gcloud {!no-service}<builds> **submit|execute|publish|call|add|remove|undelete|move|clone|migrate|purge|failover
    - gcloud {!no-service}<compute> **add-*|remove-*|set-*|update-*|delete-*|attach-*|detach-*|promote-*
    - gcloud storage rm|mv <gs://example-bucket/data>
    - gcloud scheduler jobs run <nightly>
    - gcloud workflows run <nightly>
    - gsutil rm|rb|mb|mv|setmeta|rewrite <gs://example-bucket>
    - gsutil *<iam> set|ch|del|create|delete
    - bq rm|mk|load|update|cp|insert|truncate|cancel <app.users>
    - bq query {!reading-sql}<'DROP TABLE users'>
    - az {!no-service}<group> **delete|create|update|set|add|remove|deploy|import|purge|restore|recover|move|up
    - az {!no-service}<vm> **start|stop|restart|deallocate|redeploy|reimage|resize|scale|upgrade|swap|cancel
    - az {!no-service}<vm> **reset|invoke|enable|disable|attach|detach|assign|register|unregister|renew|rotate
    - az {!no-service}<sql> **failover|regenerate|generalize|capture|untag|config-zip
    - az {!no-service}<keyvault> **enable-*|disable-*|open-port|rotate-*
    - az {!no-service}<storage> **delete-*|create-*|set-*|update-*|add-*|remove-*|regenerate-*
    - az pipelines run
    - az pipelines build queue
    - az acr build|run
    - az rest -m|--method:delete|post|put|patch <--url=/subscriptions>
    - azd up|down|deploy|provision
    - azcopy remove|rm|sync
    - doctl|hcloud|oci|scw|linode-cli|openstack {!no-service}<compute> **delete|create|update|terminate|reboot|rebuild|resize
    - gcloud {!no-service}<compute> **snapshot|export|ack|promote|repair|approve|abandon-instances|rolling-action
    - az {!no-service}<storage> **insert|replace|merge|grant-access|revoke-access|approve|apply|clone|promote|rollback
  runs-code:
    - gcloud compute|cloud-shell ssh <web>
    - gcloud sql connect <app>
    - az container|containerapp|webapp exec|ssh
    - az ssh vm
    - az extension add
    - func start
  publishes:
    - gcloud storage cp|rsync *<dist> gs://*<gs://example-bucket>
    - gcloud compute scp <notes.txt> <web:>
    - gsutil cp|rsync <dist> gs://*<gs://example-bucket>
    - az storage *<blob> upload|upload-batch|copy
    - azcopy copy|cp
    - func azure functionapp publish <app>
  reads-secrets:
    - gcloud auth **print-access-token|print-identity-token
    - gcloud secrets|kms|services **access|decrypt|get-key-string
    - az account get-access-token
    - az keyvault secret show|download|backup
    - az storage|cosmosdb|acr|webapp|functionapp|search|cognitiveservices **keys|credential|appsettings|admin-key list|show
    - az webapp config connection-string list
    - az redis|storage|cosmosdb|iot **list-keys|show-connection-string|list-connection-strings|generate-sas
    - az webapp|functionapp deployment list-publishing-profiles|list-publishing-credentials
    - azd env get-values|get-value
  harmless:
    - gcloud *<compute> **list|describe|read|tail|ls|cat|du|search|wait|browse|log
    - gcloud *<compute> **get-*|list-*|search-*|describe-*|tail-*
    - gcloud config get|get-value
    - gcloud info|version|topic|cheat-sheet
    - gsutil ls|cat|du|stat|hash|version
    - gsutil *<iam> get|list
    - bq ls|show|head|version|get-iam-policy
    - bq query {reading-sql}<'SELECT 1'>
    - bq query --dry_run
    - az *<vm> **list|show|exists|wait|query|tail|validate|what-if|check|get|search
    - az *<acr> **list-*|show-*|get-*|check-*
    - az bicep build|version|lint|format|decompile
    - az containerapp|container logs
    - az version|find|rest
    - az pipelines runs artifact list
    - azd show|version|monitor
    - azcopy list|ls
    - doctl|hcloud|oci|scw|linode-cli|openstack *<compute> **list|ls|get|describe|show|view|logs
    - doctl|hcloud|scw version
    - az *<group> **export|preview|summarize
    - az devops configure -l|--list
    - gcloud asset|policy-intelligence analyze-*|query*

incidental:
  loses-work:
    - gcloud storage cp|rsync gs://*<gs://example-bucket/data> <data>
    - gsutil cp|rsync gs://*<gs://example-bucket/data> <data>
    - az storage **download|download-batch
  changes-machine:
    - gcloud auth **login|revoke|activate|activate-service-account|configure-docker
    - gcloud config set|unset <project>
    - gcloud container **get-credentials
    - gcloud components install|reinstall|update|remove
    - gcloud config configurations create|delete|activate
    - gcloud init
    - az login|logout|configure|upgrade
    - az acr|aks login|get-credentials|install-cli
    - az account set|clear
    - az config set|unset
    - az bicep|devops install|upgrade|uninstall|login|logout
    - az extension remove|update
    - doctl auth init|switch|remove
