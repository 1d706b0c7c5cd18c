# Infrastructure as code. Terraform's `apply` and `destroy` are in ../operations.yaml.

programs:
  terraform|tofu: {subcommands: 1, fixed-order: true, flag-style: go, options: [-chdir=infra], narrower: terraform plan *}
  terragrunt|packer|nomad|consul: {subcommands: 1, flag-style: go}
  pulumi: {subcommands: 1, options: [-C|--cwd:<infra>, -s|--stack:<prod>], narrower: pulumi preview *}
  cdk|cdktf: {subcommands: 1, ecosystem: node, options: [--profile:<prod>, -c|--context:<env=prod>]}
  cdk: {narrower: cdk diff *}
  ansible-vault|ansible-galaxy|ansible-config|infracost|molecule: {subcommands: 1}

commands:
  changes-infrastructure:
    - terraform|tofu|terragrunt state rm|mv|push|replace-provider <aws_instance.web>
    - terraform|tofu|terragrunt import|taint|untaint|force-unlock|refresh <aws_instance.web>
    - terraform|tofu workspace delete <prod>
    - terragrunt apply|destroy
    - terragrunt run-all|run <--all> apply|destroy
    - packer build <image.pkr.hcl>
    - pulumi up|destroy|update|down|refresh|import|cancel|watch
    - pulumi stack|state rm|delete|import|rename|move|unprotect
    - cdk|cdktf deploy|destroy
    - cdk bootstrap|import|rollback|watch|gc|migrate|refactor
    - ansible-playbook <site.yaml>
    - ansible|ansible-pull|ansible-console <all>
    - molecule converge|create|destroy|test
    - nomad run|stop
    - nomad job|node|alloc run|stop|drain|restart|revert|scale|dispatch
    - consul kv put|delete|import
    - pulumi state edit|repair|upgrade
  runs-code-indirectly:
    - cdk synth|diff|ls -a|--app:<./script.sh>
    - ansible-galaxy install|collection|role <example.role>
    - packer plugins install <github.com/example/plugin>
  reads-secrets:
    - pulumi config|stack --show-secrets
    - pulumi env open <prod>
    - terraform|tofu state pull
    - ansible-vault view|decrypt <secrets.yaml>
  harmless:
    - terraform|tofu|terragrunt plan|validate|fmt|init|version|providers|graph|show|output|get|console|modules|metadata
    - terraform|tofu test
    - terraform|tofu|terragrunt state list|show
    - terraform|tofu workspace list|show|select|new
    - terraform|tofu -v|-version|-help $
    - terragrunt run-all plan|validate|output|init
    - terragrunt hclfmt|hcl|render-json|graph-dependencies
    - packer validate|inspect|fmt|version|init|console|fix|hcl2_upgrade
    - packer plugins installed|required
    - pulumi preview|whoami|version|about|logs
    - pulumi stack|config $
    - pulumi stack ls|output|history|export|graph|select
    - pulumi config get
    - pulumi plugin|org|env|policy ls
    - cdk|cdktf synth|synthesize|diff|ls|list|doctor|docs|doc|metadata|notices|context|init|get|acknowledge|drift
    - ansible-playbook --syntax-check|--list-tasks|--list-hosts|--list-tags|--check|-C <site.yaml>
    - ansible --list-hosts <all>
    - ansible-galaxy list|search|info
    - ansible-galaxy collection|role list|search|info|init
    - ansible-config list|dump|view
    - ansible-lint|ansible-doc|ansible-inventory|tflint|tfsec|checkov|terrascan|terraform-docs|conftest
    - infracost breakdown|diff
    - nomad status|plan|validate|version
    - nomad job|node|alloc status|plan|validate|logs|inspect
    - consul members|catalog|info|version
    - pulumi new|console|gen-completion
    - pulumi stack hist
    - pulumi stack tag ls|get
    - pulumi org get-default|search
    - pulumi schema check

incidental:
  changes-infrastructure:
    - terraform|tofu init -migrate-state|-force-copy
    - pulumi config set|rm|set-all|rm-all <region>
    - pulumi stack init <prod>
  loses-work:
    - ansible-vault encrypt|rekey|edit|create <secrets.yaml>
    - cdk context --clear|--reset
  changes-machine:
    - terraform|tofu|pulumi login|logout
    - pulumi plugin install|rm <aws>
