"""spark_copy.py CSV OUTPUT [SCHEMA]: converts CSV to Snappy Parquet, inferring the schema if none is given."""

import sys

from pyspark.sql import SparkSession

source, output, *schema = sys.argv[1:]
spark = (
    SparkSession.builder.master("local[2]")
    .config("spark.ui.enabled", "false")
    .config("spark.driver.host", "127.0.0.1")
    .config("spark.driver.bindAddress", "127.0.0.1")
    .config("spark.sql.session.timeZone", "UTC")
    .getOrCreate()
)
reader = spark.read.schema(schema[0]) if schema else spark.read.option("inferSchema", True)
reader.csv(source, header=True).write.parquet(output, compression="snappy")
spark.stop()
