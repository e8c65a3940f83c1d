<?xml version="1.0"?>
<allocations>
  <queue name="root">
    <aclSubmitApps> </aclSubmitApps>
    <aclAdministerApps> ops</aclAdministerApps>
    <queue name="default">
      <aclSubmitApps>*</aclSubmitApps>
    </queue>
    <queue name="Reports">
      <minResources>409600 mb, 10 vcores</minResources>
      <schedulingPolicy>fifo</schedulingPolicy>
      <maxRunningApps>5</maxRunningApps>
      <allowPreemptionFrom>false</allowPreemptionFrom>
      <minSharePreemptionTimeout>60</minSharePreemptionTimeout>
      <aclSubmitApps>ann analysts</aclSubmitApps>
    </queue>
    <queue name="teams">
      <weight>3</weight>
      <maxResources>80%</maxResources>
      <aclSubmitApps>*</aclSubmitApps>
      <queue name="search">
        <maxResources>vcores=40%, memory-mb=40%</maxResources>
        <maxAMShare>-1.0f</maxAMShare>
      </queue>
      <queue name="ads">
        <weight>2.0</weight>
      </queue>
    </queue>
    <queue name="people" type="parent">
      <weight>0</weight>
      <aclSubmitApps>*</aclSubmitApps>
      <maxChildResources>8192 mb,4vcores</maxChildResources>
    </queue>
  </queue>
  <user name="ann">
    <maxRunningApps>30</maxRunningApps>
  </user>
  <userMaxAppsDefault>10</userMaxAppsDefault>
  <defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy>
  <queuePlacementPolicy>
    <rule name="specified" create="false"/>
    <rule name="nestedUserQueue">
      <rule name="default" queue="people"/>
    </rule>
  </queuePlacementPolicy>
</allocations>
