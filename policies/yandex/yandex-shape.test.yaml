base:
  apiVersion: deckhouse.io/v1
  kind: YandexInstanceClass
  metadata: {name: example}
cases:
  - name: the default platform takes 4 cores and 8 GiB
    object:
      spec: {cores: 4, memory: 8192}
    expect: allow
  - name: the largest standard-v3 is allowed
    object:
      spec: {cores: 96, memory: 589824}
    expect: allow
  - name: a quarter GiB a core is allowed on standard-v2 at 5 percent
    object:
      spec: {cores: 2, memory: 512, platformID: standard-v2, coreFraction: 5}
    expect: allow
  - name: half steps are allowed below 100 percent
    object:
      spec: {cores: 2, memory: 3072, coreFraction: 50}
    expect: allow
  - name: v1alpha1 defaults to a platform that has 5 percent
    object:
      apiVersion: deckhouse.io/v1alpha1
      spec: {cores: 2, memory: 2048, coreFraction: 5}
    expect: allow
  - name: a GPU platform is not judged
    object:
      spec: {cores: 28, memory: 121856, platformID: gpu-standard-v3, gpus: 1}
    expect: allow
  - name: v1 defaults to a platform without 5 percent
    object:
      spec: {cores: 2, memory: 2048, coreFraction: 5}
    expect: warn
    fields:
      - spec.coreFraction
    says: standard-v3 does not offer
  - name: standard-v1 has no 50 percent
    object:
      spec: {cores: 4, memory: 8192, platformID: standard-v1, coreFraction: 50}
    expect: warn
    fields:
      - spec.coreFraction
  - name: an unknown platform gets a warning
    object:
      spec: {cores: 4, memory: 8192, platformID: standart-v3}
    expect: warn
    fields:
      - spec.platformID
  - name: GPUs on a standard platform get a warning
    object:
      spec: {cores: 4, memory: 8192, gpus: 1}
    expect: warn
    fields:
      - spec.gpus
  - name: odd cores get one warning
    object:
      spec: {cores: 3, memory: 8192}
    expect: warn
    fields:
      - spec.cores
  - name: 18 cores get a warning
    object:
      spec: {cores: 18, memory: 18432}
    expect: warn
    fields:
      - spec.cores
    says: up to 96
  - name: 8 shared cores get a warning
    object:
      spec: {cores: 8, memory: 8192, coreFraction: 20}
    expect: warn
    fields:
      - spec.cores
    says: Use 2 or 4.
  - name: memory written in GiB gets a warning
    object:
      spec: {cores: 4, memory: 8}
    expect: warn
    fields:
      - spec.memory
    says: Use a multiple of 4096, up to 65536.
  - name: over 320 GiB with 32 cores gets a warning
    object:
      spec: {cores: 32, memory: 360448}
    expect: warn
    fields:
      - spec.memory
    says: up to 327680
