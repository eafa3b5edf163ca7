base:
  apiVersion: v1
  kind: Secret
  metadata: {name: example}
cases:
  - name: a Secret without values is allowed
    object:
      type: Opaque
    expect: allow
  - name: empty values are allowed
    object:
      data: {}
      stringData: {token: ""}
    expect: allow
  - name: encrypted values are allowed
    object:
      data: {key: "ENC[AES256_GCM,data:c2VjcmV0,iv:aXY=,tag:dGFn,type:str]"}
      stringData: {token: "ENC[AES256_GCM,data:c2VjcmV0,iv:aXY=,tag:dGFn,type:str]"}
      sops: {version: 3.9.0}
    expect: allow
  - name: plain text is denied
    object:
      stringData: {token: correct-horse}
    expect: deny
    fields:
      - stringData.token
  - name: base64 is not encryption
    object:
      data: {token: Y29ycmVjdC1ob3JzZQ==}
    expect: deny
    fields:
      - data.token
  - name: a value added after encryption is denied
    object:
      stringData:
        token: "ENC[AES256_GCM,data:c2VjcmV0,iv:aXY=,tag:dGFn,type:str]"
        password: correct-horse
      sops: {version: 3.9.0}
    expect: deny
    fields:
      - stringData.password
  - name: brackets alone are not encryption
    object:
      stringData: {token: "ENC[correct-horse]"}
      sops: {version: 3.9.0}
    expect: deny
    fields:
      - stringData.token
