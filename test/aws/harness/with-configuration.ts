/** Runs `work` while a function has the settings that `change(variables)` gives. */
export async function withConfiguration(stage, id, change, work) {
  const FunctionName = stage.functionName(id);
  const { Timeout, Environment } = await stage.lambda.getFunctionConfiguration({ FunctionName });
  await stage.lambda.updateFunctionConfiguration({ FunctionName, ...change(Environment.Variables) });
  try {
    await work();
  } finally {
    await stage.lambda.updateFunctionConfiguration({ FunctionName, Timeout, Environment });
  }
}
