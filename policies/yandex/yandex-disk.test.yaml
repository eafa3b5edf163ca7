base:
  apiVersion: deckhouse.io/v1
  kind: YandexInstanceClass
  metadata: {name: example}
cases:
  - name: a replicated disk may have any size
    object:
      spec: {cores: 4, memory: 8192, diskType: network-ssd, diskSizeGB: 50}
    expect: allow
  - name: a multiple of 93 is allowed
    object:
      spec: {cores: 4, memory: 8192, diskType: network-ssd-nonreplicated, diskSizeGB: 186}
    expect: allow
  - name: another size is denied
    object:
      spec: {cores: 4, memory: 8192, diskType: network-ssd-nonreplicated, diskSizeGB: 100}
    expect: deny
    fields:
      - spec.diskSizeGB
    says: The next is 186.
  - name: io-m3 follows the same rule
    object:
      spec: {cores: 4, memory: 8192, diskType: network-ssd-io-m3, diskSizeGB: 50}
    expect: deny
    fields:
      - spec.diskSizeGB
    says: The next is 93.
  - name: the default size is denied
    object:
      spec: {cores: 4, memory: 8192, diskType: network-ssd-nonreplicated}
    expect: deny
    fields:
      - spec.diskType
  - name: a negative size is denied once
    object:
      spec: {cores: 4, memory: 8192, diskType: network-ssd-io-m3, diskSizeGB: -1}
    expect: deny
    fields:
      - spec.diskSizeGB
