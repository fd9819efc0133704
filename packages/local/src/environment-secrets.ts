import { MasticError } from '#core/errors.ts';
import { SECRET_VARIABLE_PREFIX, type Secrets } from '#core/ports/secrets.ts';

/** The secret `prod/shop-db` is `MASTIC_SECRET_PROD_SHOP_DB`. The prefix keeps other variables out of reach. */
export const environmentSecrets: Secrets = {
  async read(name) {
    const variable = SECRET_VARIABLE_PREFIX + name.toUpperCase().replace(/[^A-Z0-9]/g, '_');
    const value = process.env[variable];
    if (!value) throw new MasticError(`The secret ${name} is not set. Put it in the environment variable ${variable}.`);
    return value;
  },
};
