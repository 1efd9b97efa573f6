# The chart's CPU limits would slow the test and change nothing else.
resourcesCrossplane: {limits: {cpu: "2"}}
resourcesRBACManager: {limits: {cpu: "2"}}
