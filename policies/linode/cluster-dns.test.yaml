base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
  kind: LinodeCluster
  metadata: {name: example}
cases:
  - name: a NodeBalancer needs no domain
    object:
      spec:
        region: us-ord
    expect: allow
  - name: DNS with a domain is allowed
    object:
      spec:
        region: us-ord
        network: {loadBalancerType: dns, dnsRootDomain: example.com}
    expect: allow
  - name: DNS without a domain is denied
    object:
      spec:
        region: us-ord
        network: {loadBalancerType: dns}
    expect: deny
    fields:
      - spec.network.loadBalancerType
  - name: an empty domain is denied
    object:
      spec:
        region: us-ord
        network: {loadBalancerType: dns, dnsRootDomain: ""}
    expect: deny
    fields:
      - spec.network.loadBalancerType
  - name: a template follows the same rule
    object:
      kind: LinodeClusterTemplate
      spec:
        template:
          spec:
            region: us-ord
            network: {loadBalancerType: dns}
    expect: deny
    fields:
      - spec.template.spec.network.loadBalancerType
