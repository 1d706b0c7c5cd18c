# The AWS CLI, by the verb that begins an operation's name, and the tools around it.

programs:
  aws:
    subcommands: 2
    flags-anywhere: true
    help: [help]
    options: [--profile:<prod>, --region:<us-east-1>, --output:<json>, --query:<Name>, --no-cli-pager,
      --endpoint-url:<http://localhost:4566>, --debug, --no-paginate, --no-sign-request]
    narrower: aws s3 ls *
  sam|eb|amplify|copilot|aws-vault: {subcommands: 1}
  eksctl: {subcommands: 2}

commands:
  changes-infrastructure:
    - aws {!no-service}<ec2> delete-*|terminate-*
    - aws {!no-service}<ec2> create-*|update-*|put-*|modify-*|set-*|add-*|remove-*|change-*|replace-*|reset-*
    - aws {!no-service}<ec2> start-*|stop-*|reboot-*|restart-*|run-*|cancel-*|suspend-*|resume-*|abort-*
    - aws {!no-service}<ec2> attach-*|detach-*|associate-*|disassociate-*|register-*|deregister-*
    - aws {!no-service}<ec2> enable-*|disable-*|authorize-*|revoke-*|allocate-*|release-*|tag-*|untag-*
    - aws {!no-service}<rds> restore-*|copy-*|import-*|promote-*|failover-*|rotate-*|purge-*|schedule-*
    - aws {!no-service}<ecs> execute-*|invoke*|send-*|publish*|upload-*|request-*|accept-*|reject-*|submit-*
    - aws {!no-service}<dynamodb> batch-delete-*|batch-write-*|batch-put-*|batch-update-*|transact-write-*
    - aws {!no-service}<ec2> purchase-*|deactivate-*|activate-*|assign-*|unassign-*|merge-*|move-*|close-*
    - aws {!no-service}<sns> deploy|subscribe|unsubscribe|swap-*|rebuild-*|rollback-*|continue-*|complete-*|initiate-*
    - aws cognito-idp admin-create-*|admin-delete-*|admin-set-*|admin-update-*|admin-add-*|admin-remove-*|sign-up
    - aws cognito-idp admin-disable-*|admin-enable-*|admin-reset-*|admin-confirm-*|admin-user-global-sign-out
    - aws s3 mb|mv|website <s3://example-bucket>
    - sam deploy|delete|sync
    - eb deploy|create|terminate|swap|scale|setenv|restore
    - amplify push|publish|delete
    - copilot deploy
    - copilot app|env|svc|job deploy|delete|init
    - eksctl create|delete|upgrade|scale|drain|update|set|enable <cluster>
    - aws {!no-service}<rds> apply-*|issue-*|export-*|upgrade-*|reimport-*|provision-*|confirm-*|renew-*|resend-*|retry-*
  runs-code:
    - aws-vault exec <prod> -- ...<./script.sh>
    - sam local invoke|start-api|start-lambda
  publishes:
    - aws s3 cp|sync *<dist> s3://*<s3://example-bucket>
    - sam publish|package
  reads-secrets:
    - aws secretsmanager get-secret-value|batch-get-secret-value <--secret-id=prod>
    - aws configure export-credentials
    - aws configure get *secret*|*token*<aws_secret_access_key>
    - aws ssm get-parameter|get-parameters|get-parameters-by-path|get-parameter-history --with-decryption
    - aws sts get-session-token|get-federation-token|assume-role|assume-role-with-saml|assume-role-with-web-identity
    - aws ecr|ecr-public|codeartifact get-login-password|get-login|get-authorization-token
    - aws eks get-token
    - aws ec2 get-password-data
    - aws kms decrypt|generate-data-key|generate-data-key-pair
    - aws rds generate-db-auth-token
    - aws sso|redshift|cognito-identity get-role-credentials|get-cluster-credentials|get-credentials-for-identity
    - aws lightsail get-instance-access-details|download-default-key-pair|get-relational-database-master-user-password
    - aws apigateway get-api-key|get-api-keys --include-value|--include-values
    - aws acm export-certificate
    - aws cognito-idp initiate-auth|admin-initiate-auth|describe-user-pool-client
    - aws-vault export <prod>
    - eb printenv
  harmless:
    - aws s3 ls|presign
    - aws *<ec2> describe-*|list-*|get-*|head-*|search*|lookup-*|filter-*|batch-get-*
    - aws *<iam> validate-*|estimate-*|simulate-*|check-*|test-*|preview-*|detect-*|decode-*
    - aws *<dynamodb> query|scan|wait|help|select-*|transact-get-*|batch-describe-*|batch-check-*
    - aws cognito-idp admin-get-*|admin-list-*<admin-get-user>
    - aws logs tail|start-query|stop-query|start-live-tail
    - aws iam generate-credential-report|generate-service-last-accessed-details
    - aws kms encrypt|verify|generate-random
    - aws configure list|list-profiles|get
    - aws s3 cp *<s3://example-bucket/notes.txt> -
    - aws s3 cp|sync|rm|mv --dryrun
    - aws ec2 *<terminate-instances> --dry-run
    - aws help
    - sam build|validate|logs|list|traces|docs
    - eb status|list|logs|health|events
    - amplify status|diagnose
    - copilot app|env|svc|job ls|show|status|logs
    - eksctl get|info|version
    - aws-vault list
    - cfn-lint|cfn_nag_scan
    - aws rds download-db-log-file-portion

incidental:
  loses-work:
    - aws s3 cp|sync s3://*<s3://example-bucket/data> <data>
    - aws sqs receive-message
  changes-machine:
    - aws configure $
    - aws configure set|import|sso|add-model
    - aws sso login|logout
    - aws login|logout
    - aws codeartifact login
