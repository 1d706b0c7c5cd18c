# Kubernetes and its tools. `kubectl apply`, `kubectl delete` and `helm uninstall` are in ../operations.yaml.

programs:
  kubectl|oc:
    subcommands: 1
    flags-anywhere: true
    remote: true
    options: [-n|--namespace:<prod>, --context:<prod>, --kubeconfig:<kube.yaml>, -o|--output:<wide>, -A|--all-namespaces]
  kubectl: {narrower: kubectl get pods *}
  helm:
    subcommands: 1
    flags-anywhere: true
    options: [-n|--namespace:<prod>, --kube-context:<prod>, --kubeconfig:<kube.yaml>, --debug]
    narrower: helm list *
  kustomize|minikube|kind|k3d|helmfile|skaffold|tilt|flux|istioctl|velero|talosctl: {subcommands: 1}
  argocd: {subcommands: 2}

commands:
  changes-infrastructure:
    - kubectl|oc patch|scale|edit|replace|create|set|expose|autoscale|taint|run <deployment> <web>
    - kubectl|oc drain|cordon|uncordon <node-1>
    - kubectl|oc rollout restart|undo|pause|resume <deployment/web>
    - kubectl|oc certificate approve|deny <web>
    - oc delete|apply|new-app|new-project|start-build|adm
    - helm upgrade|install <web> <./chart>
    - helm rollback <web>
    - helmfile apply|sync|destroy|delete
    - skaffold run|dev|deploy|delete|apply
    - tilt up|down|ci
    - flux bootstrap|install|uninstall|create|delete|reconcile|suspend|resume
    - argocd {!no-service}<app> sync|delete|create|set|unset|rollback|patch|add|rm|terminate-op
    - istioctl install|uninstall|upgrade
    - velero {!no-service}<backup> create|delete
    - talosctl apply-config|reset|reboot|shutdown|upgrade|upgrade-k8s|bootstrap|patch
  runs-code:
    - kubectl exec <web> -- ...<./script.sh>
    - kubectl attach|debug <web>
    - oc exec|rsh|debug <web>
    - minikube ssh
  runs-code-indirectly:
    - helm plugin install|update <https://example.com/plugin>
    - helm template --post-renderer=./script.sh <./chart>
    - kustomize build --enable-exec
  loses-work:
    - kind delete cluster|clusters
    - minikube delete
    - k3d cluster delete
  reads-secrets:
    - kubectl|oc get {secret-resource}<secret> -o|--output:*yaml*|*json*|*template*|custom-columns*<yaml>
    - kubectl|oc config view --raw|--flatten
    - oc whoami -t|--show-token
    - kubectl create token <deploy>
  harmless:
    - kubectl|oc get|describe|logs|top|explain|diff|version|api-resources|cluster-info|api-versions|events|wait
    - kubectl|oc kustomize|completion|options
    - kubectl|oc config current-context|get-contexts|view|get-clusters|get-users
    - kubectl|oc rollout status|history
    - kubectl|oc auth can-i|whoami
    - kubectl plugin list
    - kubectl apply view-last-applied
    - kubectl|oc apply|create|delete|run|patch|replace|expose|scale|label|annotate --dry-run=client
    - oc status|whoami|projects
    - helm list|ls|status|history|template|lint|show|search|version|get|env|inspect|verify|hist|completion
    - helm create|package|pull|fetch|diff
    - helm repo list|ls|update|up|add|index
    - helm dependency|dep|dependencies list|ls|update|up|build
    - helm plugin list|ls
    - helm install|upgrade|uninstall|rollback --dry-run
    - kustomize build|version|cfg|create|edit
    - minikube status|ip|logs|version
    - minikube profile|addons|service|image list|ls
    - kind get|version
    - k3d cluster|node list
    - helmfile diff|template|lint|list|status
    - skaffold render|diagnose|version
    - flux get|check|logs|tree|diff|version|events|stats|trace|export
    - argocd *<app> list|get|diff|history|logs|manifests|resources|wait
    - istioctl analyze|version|proxy-status|proxy-config|validate
    - velero *<backup> get|describe|logs
    - talosctl get|health|logs|dmesg|version|services
    - stern|kubeconform|kubeval|kube-linter|kube-score

incidental:
  loses-work:
    - kubectl|oc cp <notes.txt> <web:/app/notes.txt>
  reaches-network:
    - kubectl|oc port-forward|proxy <web>
  changes-machine:
    - kubectl|oc config use-context|use|set|unset|rename-context|set-*|delete-*<use-context>
    - kubectx|kubens *<prod>
    - oc|argocd login|logout
    - helm repo|plugin remove|rm|uninstall <example>
    - helm registry login|logout
    - minikube start|stop|pause|tunnel
    - minikube addons enable|disable
    - kind create|load
    - k3d cluster create|start|stop
  changes-infrastructure:
    - kubectl|oc label|annotate <pod> <web>
    - kubectl|oc auth reconcile
    - helm test <web>
