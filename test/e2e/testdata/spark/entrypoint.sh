#!/usr/bin/env bash
# The pyspark package has no container entry point. Spark's pods pass their role first.
set -eu
case $1 in
driver)
	shift
	exec "$SPARK_HOME/bin/spark-submit" --deploy-mode client --conf "spark.driver.bindAddress=$SPARK_DRIVER_BIND_ADDRESS" "$@"
	;;
executor)
	options=()
	for variable in $(printf '%s\n' "${!SPARK_JAVA_OPT_@}" | sort -t_ -k4 -n); do
		options+=("${!variable}")
	done
	exec "$JAVA_HOME/bin/java" "${options[@]}" "-Xmx$SPARK_EXECUTOR_MEMORY" -cp "$SPARK_CONF_DIR:$SPARK_HOME/jars/*" \
		org.apache.spark.scheduler.cluster.k8s.KubernetesExecutorBackend \
		--driver-url "$SPARK_DRIVER_URL" --app-id "$SPARK_APPLICATION_ID" --executor-id "$SPARK_EXECUTOR_ID" \
		--cores "$SPARK_EXECUTOR_CORES" --resourceProfileId "$SPARK_RESOURCE_PROFILE_ID" \
		--hostname "$SPARK_EXECUTOR_POD_IP" --podName "$SPARK_EXECUTOR_POD_NAME"
	;;
esac
echo "unknown role $1" >&2
exit 2
