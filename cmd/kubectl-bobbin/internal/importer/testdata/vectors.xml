<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <property>
    <name>yarn.scheduler.capacity.legacy-queue-mode.enabled</name>
    <value>false</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.queues</name>
    <value>fixed,half,default</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.fixed.capacity</name>
    <value>[memory=204800,vcores=20,yarn.io/gpu=2]</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.fixed.maximum-capacity</name>
    <value>[memory=400Gi,vcores=30]</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.half.capacity</name>
    <value>[memory=50%, vcores=25%]</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.default.capacity</name>
    <value>[memory=1w,vcores=1w,yarn.io/gpu=1w]</value>
  </property>
</configuration>
