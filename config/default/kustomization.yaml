# All of Bobbin, in the namespace bobbin-system. The admission rules name the operator by
# that namespace, so do not override it: for another, use the chart or `go run ./hack/cmd/dist`.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ../crd
- ../operator
