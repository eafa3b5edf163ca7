apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gadgets.example.com
spec:
  group: example.com
  scope: Cluster
  names: {kind: Gadget, plural: gadgets, shortNames: [gd]}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-validations:
            - rule: self.metadata.name != 'reserved'
          properties:
            status:
              type: object
              properties:
                ready: {type: boolean}
            spec:
              type: object
              x-kubernetes-validations:
                - rule: "!has(self.size) || self.size <= self.most"
                  message: too big
                  messageExpression: "self.size > 99 ? ' ' : 'at most %d'.format([self.most])"
                  fieldPath: .size
                - rule: "!has(self.namespace) || self.__namespace__ != 'a'"
                - rule: "!has(self.a__dot__b) || self.a__dot__b / 2.0 < 3.0"
                - rule: "!has(self.note) || self.note.size() > 1"
                - rule: "!has(self.zones) || self.zones != ['b', 'a']"
              properties:
                size: {type: integer}
                most: {type: integer, default: 10}
                namespace: {type: string, maxLength: 20}
                a.b: {type: number}
                note: {type: string, nullable: true, maxLength: 20}
                step: {type: number, multipleOf: 0.1}
                stride: {type: number, multipleOf: 2.5}
                ratio: {type: number, minimum: 0.5, maximum: 7.5, exclusiveMaximum: true}
                token:
                  type: string
                  format: password
                  maxLength: 40
                  x-kubernetes-validations:
                    - rule: self.size() > 12
                      messageExpression: self + ' is too short'
                port:
                  x-kubernetes-int-or-string: true
                  x-kubernetes-validations:
                    - rule: "type(self) == int ? self > 0 : self != 'a'"
                wait:
                  type: string
                  format: duration
                  x-kubernetes-validations:
                    - rule: self < duration('50h')
                pause: {type: string, format: duration}
                day:
                  type: string
                  format: date
                  x-kubernetes-validations:
                    - rule: self > timestamp('2020-01-01T00:00:00Z')
                at:
                  type: string
                  format: date-time
                  x-kubernetes-validations:
                    - rule: self.getHours() < 12
                key:
                  type: string
                  format: byte
                  maxLength: 20
                  x-kubernetes-validations:
                    - rule: size(self) == 2
                class:
                  type: string
                  maxLength: 20
                  x-kubernetes-validations:
                    - rule: self != 'legacy' || oldSelf.hasValue()
                      optionalOldSelf: true
                zones:
                  type: array
                  maxItems: 5
                  x-kubernetes-list-type: set
                  items: {type: string, maxLength: 20}
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: zones are fixed
                disks:
                  type: array
                  maxItems: 5
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name]
                    properties:
                      name: {type: string, maxLength: 20}
                      size:
                        type: integer
                        x-kubernetes-validations:
                          - rule: self >= oldSelf
                limits:
                  type: object
                  maxProperties: 5
                  additionalProperties:
                    type: number
                    x-kubernetes-validations:
                      - rule: self * 2.0 >= oldSelf
                extra:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                  properties:
                    level: {type: integer, default: 1}
    - name: v1beta1
      served: true
      storage: false
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
    - name: v1alpha1
      served: false
      storage: false
      schema:
        openAPIV3Schema: {type: object}
