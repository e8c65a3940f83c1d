apiVersion: bobbin.dev/v1alpha1
kind: Application
metadata:
  name: nightly
spec:
  queue: root.analytics
  maxAttempts: 2
  master:
    template:
      spec:
        serviceAccountName: spark
        containers:
        - name: driver
          image: localhost/spark:e2e
          env:
          - {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
          command:
          - /opt/spark/bin/spark-submit
          - --master=k8s://https://kubernetes.default.svc
          - --conf=spark.kubernetes.scheduler.name=bobbin
          - --conf=spark.kubernetes.namespace=attempts
          - --conf=spark.kubernetes.container.image=localhost/spark:e2e
          - --conf=spark.driver.host=$(POD_IP)
          - --conf=spark.kubernetes.executor.request.cores=400m
          - --conf=spark.executor.instances=2
          - /opt/rounds.py
          resources: {requests: {cpu: 500m, memory: 1400Mi}}
