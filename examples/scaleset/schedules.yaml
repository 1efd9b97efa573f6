# Spare runners in office hours, a low cap at the weekend, and none started ahead otherwise.
apiVersion: gha.m.crossplane.io/v1alpha1
kind: ScaleSet
metadata:
  name: schedules
  namespace: team-a
spec:
  forProvider:
    maxRunners: 50
    spareRunnersPercent: 20
    maxIdleAge: 2h
    schedules:
      - name: office
        days: [Monday, Tuesday, Wednesday, Thursday, Friday]
        start: "08:00"
        end: "18:00"
        timeZone: Europe/Berlin
        minRunners: 3
      - name: weekend
        days: [Saturday, Sunday]
        start: "00:00"
        end: "24:00"
        timeZone: Europe/Berlin
        maxRunners: 5
