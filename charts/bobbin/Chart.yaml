apiVersion: v2
name: bobbin
description: Capacity queues, application masters and gangs for batch work on Kubernetes
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.34.0-0"
keywords: [scheduler, batch, queue, yarn, spark]
annotations:
  licenses: Apache-2.0
