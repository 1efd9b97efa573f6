# Room for ten large runners
quota:
  requests.cpu: "80"
  requests.memory: 320Gi
