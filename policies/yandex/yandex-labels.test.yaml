base:
  apiVersion: deckhouse.io/v1
  kind: YandexInstanceClass
  metadata: {name: example}
cases:
  - name: punctuation and an empty value are allowed
    object:
      spec:
        cores: 4
        memory: 8192
        additionalLabels: {example.com/team: ops@example.com, spare: ""}
    expect: allow
  - name: a capital in a key is denied
    object:
      spec:
        cores: 4
        memory: 8192
        additionalLabels: {Team: ops, tier: web}
    expect: deny
    fields:
      - spec.additionalLabels.Team
    says: label key "Team"
  - name: a key that starts with a digit is denied
    object:
      spec:
        cores: 4
        memory: 8192
        additionalLabels: {1st: ops}
    expect: deny
    fields:
      - spec.additionalLabels.1st
  - name: a capital in a value is denied
    object:
      spec:
        cores: 4
        memory: 8192
        additionalLabels: {team: Ops}
    expect: deny
    fields:
      - spec.additionalLabels.team
    says: value of the label team
  - name: a value of 64 characters is denied
    object:
      spec:
        cores: 4
        memory: 8192
        additionalLabels:
          sum: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
    expect: deny
    fields:
      - spec.additionalLabels.sum
  - name: 65 labels are denied
    object:
      spec:
        cores: 4
        memory: 8192
        additionalLabels:
          {k0: v, k1: v, k2: v, k3: v, k4: v, k5: v, k6: v, k7: v, k8: v, k9: v, k10: v,
           k11: v, k12: v, k13: v, k14: v, k15: v, k16: v, k17: v, k18: v, k19: v, k20: v,
           k21: v, k22: v, k23: v, k24: v, k25: v, k26: v, k27: v, k28: v, k29: v, k30: v,
           k31: v, k32: v, k33: v, k34: v, k35: v, k36: v, k37: v, k38: v, k39: v, k40: v,
           k41: v, k42: v, k43: v, k44: v, k45: v, k46: v, k47: v, k48: v, k49: v, k50: v,
           k51: v, k52: v, k53: v, k54: v, k55: v, k56: v, k57: v, k58: v, k59: v, k60: v,
           k61: v, k62: v, k63: v, k64: v}
    expect: deny
    fields:
      - spec.additionalLabels
    says: there are 65 labels
