apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-04T20:10:55Z"
  name: delegated-dpuvppst
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: delegated
    uid: 7eeb70b6-1374-4160-bbb1-49487cf6ad9b
  uid: 7b4cc6a3-fc76-4a59-b6ba-309752e78c1e
spec:
  clusterIP: None
  clusterIPs:
  - None
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  publishNotReadyAddresses: true
  selector:
    bobbin.dev/gang: 7eeb70b6-1374-4160-bbb1-49487cf6ad9b
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-04T20:10:55Z"
  name: gang-4n3s2ala
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: gang
    uid: 0c5186b3-c6ab-4b68-ae47-e5c3777f59eb
  uid: 07d0d700-8d88-4e49-b36e-be3679a28ff5
spec:
  clusterIP: None
  clusterIPs:
  - None
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  publishNotReadyAddresses: true
  selector:
    bobbin.dev/gang: 0c5186b3-c6ab-4b68-ae47-e5c3777f59eb
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
