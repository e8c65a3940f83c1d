"""Shuffles and checks a sum again and again. It pauses while /tmp/rest exists, and ends once /tmp/done does."""
import os
import time
from operator import add

from pyspark import SparkContext


def slowly(numbers):
    time.sleep(0.3)
    return ((n % 7, n) for n in numbers)


with SparkContext() as context:
    while not os.path.exists("/tmp/done"):
        if os.path.exists("/tmp/rest"):
            time.sleep(0.5)
            continue
        sums = context.parallelize(range(1000), 8).mapPartitions(slowly).reduceByKey(add).values().collect()
        assert sum(sums) == sum(range(1000)), sums
        print("round is right", flush=True)
