"""spark_work.py OUTPUT WORK ARGUMENT...: writes the rows of one of the functions below as Snappy Parquet."""

import sys

from pyspark.sql import SparkSession

spark = (
    SparkSession.builder.master("local[2]")
    .config("spark.ui.enabled", "false")
    .config("spark.driver.host", "127.0.0.1")
    .config("spark.driver.bindAddress", "127.0.0.1")
    .config("spark.sql.session.timeZone", "UTC")
    .getOrCreate()
)


def csv(folder):
    return spark.read.csv(folder, header=True, inferSchema=True, nullValue="NULL")


def json(folder):
    return spark.read.json(folder)


def sql(query, *views):
    """Each view is NAME=PARQUET_FOLDER."""
    for name, folder in (view.split("=", 1) for view in views):
        spark.read.parquet(folder).createOrReplaceTempView(name)
    return spark.sql(query)


output, work, *arguments = sys.argv[1:]
{"csv": csv, "json": json, "sql": sql}[work](*arguments).write.parquet(output, compression="snappy")
spark.stop()
