# What every team gets. A file in overrides/ changes it for one team.

# The ApplicationSet sets this to the name of the team's folder.
team: ""

# The Kubernetes group of the team's members. It defaults to the team's name.
group: ""

repoURL: https://git.example.com/runners.git

# For all of the team's runners together. Jobs wait while it is full.
quota:
  pods: "40"
  requests.cpu: "32"
  requests.memory: 128Gi
  count/runnerscalesets.platform.gha.crossplane.io: "10"
  count/runnerscalesetclaims.platform.gha.crossplane.io: "10"

# Jobs reach none of these ranges, which should cover your pods, nodes and cloud metadata service.
privateRanges: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
