"""Reads {tables, queries} from FOLDER/request.json. Writes each table as Parquet, and answers.json."""

import datetime
import decimal
import json
import math
import pathlib
import sys

from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

SETTINGS = {
    "spark.sql.ansi.enabled": "false",
    "spark.sql.session.timeZone": "UTC",
    "spark.ui.enabled": "false",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
    # The rest only save time on a few rows.
    "spark.sql.shuffle.partitions": "1",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.wholeStage": "false",
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
}


def plain(value):
    if isinstance(value, float):
        return value if math.isfinite(value) else json.dumps(value)
    if isinstance(value, decimal.Decimal):
        return format(value, "f")
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "microseconds").rstrip("0").rstrip(".")
    if isinstance(value, dict):
        return [plain(entry) for entry in sorted(value.items())]
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    return value if value is None or isinstance(value, bool) else str(value)


def answer(spark, query):
    try:
        frame = spark.sql(query, args=request["arguments"] if " :" in query else None)
        types = [field.dataType.simpleString() for field in frame.schema]
        return {"names": frame.columns, "types": types, "rows": plain(frame.collect())}
    except (PySparkException, ValueError) as error:
        return {"error": str(error)[:300]}


folder = pathlib.Path(sys.argv[1])
request = json.loads((folder / "request.json").read_text("utf-8"))
spark = SparkSession.builder.master("local[1]").config(map=SETTINGS).getOrCreate()
for name, query in request["tables"].items():
    table = spark.sql(query)
    table.createOrReplaceTempView(name)
    table.write.mode("overwrite").parquet(str(folder / name))
(folder / "answers.json").write_text(json.dumps([answer(spark, query) for query in request["queries"]]))
spark.stop()
