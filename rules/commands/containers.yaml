# Containers and virtual machines. Deleting Docker's data and pushing an image are in ../operations.yaml.

programs:
  docker|podman|nerdctl:
    subcommands: 1
    fixed-order: true
    remote: true
    options: [--context|-c:<default>, --log-level|-l:<error>, -H|--host:<unix:///run/docker.sock>, --config:<.docker>,
      -D|--debug]
  docker|podman: {narrower: docker ps *}
  docker-compose|podman-compose:
    subcommands: 1
    remote: true
    options: [-f|--file:<compose.yaml>, -p|--project-name:<app>, --env-file:<dev.env>, --profile:<dev>,
      --project-directory:<.>]
    narrower: docker-compose logs *
  wsl: {remote: true}
  colima|limactl|vagrant|multipass|skopeo|buildah|crane|cosign|devcontainer|ddev: {subcommands: 1}

commands:
  runs-code:
    - docker|podman|nerdctl run|create <alpine>
    - docker|podman exec (-e|--env:<DEBUG=1>) (-u|--user:<root>) (-w|--workdir:</app>) (-i) (-t) <web> ...<./script.sh>
    - docker compose run|exec <web> ...<./script.sh>
    - docker-compose run|exec <web> ...<./script.sh>
    - docker|podman container run|exec|create|attach <web>
    - docker|podman|nerdctl attach|debug <web>
    - nerdctl exec <web>
    - podman compose run|exec <web>
    - podman-compose run|exec <web>
    - wsl ...<./script.sh>
    - colima|limactl|vagrant|multipass|devcontainer|ddev|buildah ssh|shell|exec|run
    - docker compose attach <web>
  runs-code-indirectly:
    - docker plugin install <example/plugin>
    - vagrant up|provision|reload
  loses-work:
    - podman|nerdctl system|volume prune|reset|rm
    - podman compose down -v|--volumes
    - podman-compose down -v|--volumes
    - colima|limactl|multipass|ddev delete
    - podman machine rm|reset
    - vagrant destroy
  publishes:
    - podman|nerdctl|buildah|crane push <registry.example.com/app>
    - docker|podman compose|manifest|plugin push
    - podman image push <registry.example.com/app>
    - docker-compose|podman-compose push
    - skopeo|crane copy|sync|delete
    - cosign sign|attest <registry.example.com/app>
  harmless:
    - docker|podman|nerdctl ps|images|logs|inspect|info|version|stats|top|build|pull|history|port|diff|events|search
    - docker|podman|nerdctl tag|save|export|wait
    - docker|podman compose ps|logs|config|build|pull|ls|images|top|version|events|port|stats|convert
    - docker-compose|podman-compose ps|logs|config|build|pull|ls|images|top|version|events|port|stats|convert
    - docker|podman volume|network|image|container|context|buildx|builder|plugin|manifest ls|inspect|list
    - docker|podman service|node|stack|secret|config|pod|machine ls|inspect|list|ps|logs|services
    - docker|podman image history|build|pull|tag|save|exists|tree
    - docker|podman container logs|top|stats|port|diff|ps|export|wait|exists
    - docker|podman system df|info|events
    - docker|podman volume|network create
    - docker buildx build|bake|version|du
    - docker buildx imagetools inspect
    - docker context show
    - docker scout cves|quickview|recommendations|sbom|compare
    - docker|podman|docker-compose -v $
    - colima|limactl|vagrant|multipass|ddev status|list|ls|version|info|describe|validate|global-status|logs
    - skopeo|crane|buildah inspect|list-tags|ls|digest|manifest|config|images|containers
    - cosign verify|verify-blob|verify-attestation|tree|version
    - dive|hadolint|dockle|syft|grype|trivy
    - docker|podman plugin|trust|checkpoint ls|inspect
    - docker|podman manifest create|annotate
    - docker|podman context export
    - docker compose wait|volumes
  reads-secrets:
    - docker swarm join-token|unlock-key

incidental:
  changes-infrastructure:
    - docker service|stack|swarm|node|secret|config create|update|rm|remove|scale|deploy|init|join|leave|rollback
    - docker node promote|demote <node-1>
  loses-work:
    - docker|podman container|image|builder|buildx|network prune
    - docker|podman|nerdctl cp <web:/app/notes.txt> <notes.txt>
    - docker|podman compose|container rm|cp
    - docker-compose|podman-compose rm|cp
    - podman|nerdctl rm|rmi <web>
    - podman image|pod rm <web>
  publishes:
    - docker build --push <.>
    - docker buildx build|bake --push <.>
  changes-machine:
    - docker|podman|nerdctl stop|kill|start|restart|pause|unpause|rename|update|load|import|commit|login|logout
    - docker|podman container|pod|machine stop|kill|start|restart|pause|unpause|rename|update|init
    - docker|podman compose up|down|stop|kill|start|restart|pause|unpause|create|watch|scale
    - docker-compose|podman-compose up|down|stop|kill|start|restart|pause|unpause|create|watch|scale
    - docker|podman network|context|buildx|plugin rm|remove|connect|disconnect|use|update|enable|disable
    - docker context|buildx create
    - docker|podman image load|import
    - colima|limactl|vagrant|multipass|ddev start|stop|restart|halt|suspend|launch
