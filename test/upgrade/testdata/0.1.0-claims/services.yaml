apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-04T20:39:13Z"
  name: delegated-6gygzs2l
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: delegated
    uid: 9ca4ac0d-2e70-4ffd-a1df-be631155b0b1
  uid: 27652184-2d13-4e2d-9125-3dc452a1fa8d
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
    bobbin.dev/gang: 9ca4ac0d-2e70-4ffd-a1df-be631155b0b1
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2027-01-04T20:39:13Z"
  name: gang-xabf7rqw
  namespace: team
  ownerReferences:
  - apiVersion: bobbin.dev/v1alpha1
    controller: true
    kind: Application
    name: gang
    uid: b556dff3-61a9-4f16-bfee-5e0e2e7eb4bd
  uid: 3b81a89f-c1f0-4c68-babf-5d7a116ef23b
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
    bobbin.dev/gang: b556dff3-61a9-4f16-bfee-5e0e2e7eb4bd
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
