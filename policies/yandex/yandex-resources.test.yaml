base:
  apiVersion: deckhouse.io/v1
  kind: YandexInstanceClass
  metadata: {name: example}
cases:
  - name: cores and memory are enough
    object:
      spec: {cores: 4, memory: 8192}
    expect: allow
  - name: four GPUs are allowed
    object:
      spec: {cores: 4, memory: 8192, gpus: 4, platformID: gpu-standard-v2}
    expect: allow
  - name: no cores are denied once
    object:
      spec: {cores: 0, memory: 8192}
    expect: deny
    fields:
      - spec.cores
  - name: negative memory is denied once
    object:
      spec: {cores: 4, memory: -1}
    expect: deny
    fields:
      - spec.memory
  - name: three GPUs are denied once
    object:
      spec: {cores: 4, memory: 8192, gpus: 3}
    expect: deny
    fields:
      - spec.gpus
