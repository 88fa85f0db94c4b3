import: emergency
about: The emergency services, with the size of the work drawn once for each incident.
entities:
  incident:
    fields:
      size: exp(1)
agents:
  brigade:
    agents:
      engine: {with: {time: 60 * incident.size}}
  police: {with: {time: 30 * incident.size}}
  sheriff:
    processes:
      quench: 60 * incident.size
      inquire: 30 * incident.size
