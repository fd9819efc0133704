import { httpDateToIso, type LineFormat } from './line-format.ts';

/**
 * Logs whose fields are fixed. Each is spelled as a line of it would be: `"quoted"`, `[a time]`, `ip:port`, `#number`,
 * `*any` (which may hold quotes) or a plain word. The `later` fields were added over the years, so a line may stop
 * before any of them.
 */
interface AccessLog {
  name: string;
  start: RegExp;
  fields: string;
  later: string;
}

const ACCESS_LOGS: AccessLog[] = [
  {
    name: 'an S3 access log',
    start: /^[\da-f]{64} \S+ \[/,
    fields: `bucket_owner bucket [time] remote_ip requester request_id operation *key "request_uri" #http_status
      error_code #bytes_sent #object_size #total_time #turn_around_time "referer" "user_agent" version_id`,
    later: `host_id signature_version cipher_suite authentication_type host_header tls_version access_point_arn
      acl_required`,
  },
  {
    name: 'an Application Load Balancer log',
    start: /^(https?|h2|grpcs|wss?) \d{4}-\d\d-\d\dT/,
    fields: `type time elb client_ip:client_port target_ip:target_port #request_processing_time #target_processing_time
      #response_processing_time #elb_status_code #target_status_code #received_bytes #sent_bytes "request" "user_agent"
      ssl_cipher ssl_protocol target_group_arn "trace_id"`,
    later: `"domain_name" "chosen_cert_arn" #matched_rule_priority request_creation_time "actions_executed"
      "redirect_url" "error_reason" "target_port_list" "target_status_code_list" "classification"
      "classification_reason" conn_trace_id "transformed_host" "transformed_uri" "request_transform_status"`,
  },
  {
    name: 'a Network Load Balancer log',
    start: /^tls \d\.\d \d{4}-\d\d-\d\dT/,
    fields: `type version time elb listener client_ip:client_port destination_ip:destination_port #connection_time
      #tls_handshake_time #received_bytes #sent_bytes incoming_tls_alert chosen_cert_arn chosen_cert_serial tls_cipher
      tls_protocol_version tls_named_group domain_name`,
    later: 'alpn_fe_protocol alpn_be_protocol *alpn_client_preference_list tls_connection_creation_time',
  },
  {
    name: 'a Classic Load Balancer log',
    start: /^\d{4}-\d\d-\d\dT[\d:.]+Z /,
    fields: `time elb client_ip:client_port backend_ip:backend_port #request_processing_time #backend_processing_time
      #response_processing_time #elb_status_code #backend_status_code #received_bytes #sent_bytes "request"`,
    later: '"user_agent" ssl_cipher ssl_protocol',
  },
  {
    name: 'a VPC flow log',
    start: /^2 (\d{12}|unknown) eni-/,
    fields: `version account_id interface_id srcaddr dstaddr #srcport #dstport #protocol #packets #bytes #start #end
      action log_status`,
    later: '',
  },
  {
    name: 'an Apache access log',
    start: /^\S+ \S+ \S+ \[\d\d\/\w{3}\/\d{4}:/,
    fields: 'clientip ident *auth [timestamp] <request> #response #bytes',
    later: '"referrer" "agent"',
  },
];

// No character can be matched in two ways, so these take linear time. A quote ends a field only before a space.
const IN_QUOTES = String.raw`[^"\\]*(?:(?:\\.|"(?! |$))[^"\\]*)*`;
const REQUEST = String.raw`"(?:([A-Z]+) ([^\s"]+) HTTP/([\d.]+)|(${IN_QUOTES}))"`;

function compileField(field: string): { pattern: string; columns: string[] } {
  const columns = field.match(/\w+/g) ?? [];
  if (field === '<request>') return { pattern: REQUEST, columns: ['verb', 'request', 'httpversion', 'rawrequest'] };
  if (field.startsWith('"')) return { pattern: `(?:"(${IN_QUOTES})"|-)`, columns };
  if (field.startsWith('[')) return { pattern: String.raw`\[([^\]]+)\]`, columns };
  if (field.startsWith('#')) return { pattern: String.raw`([-\d.]+)`, columns };
  if (field.startsWith('*')) return { pattern: '([^ ]+)', columns };
  return { pattern: field.includes(':') ? String.raw`(?:([^ ]+):(\d+)|-)` : '([^ "]+)', columns };
}

function compile(log: AccessLog): LineFormat {
  const [fields = [], later = []] = [log.fields, log.later].map((text) => (text.match(/\S+/g) ?? []).map(compileField));
  // Whatever follows the known fields is kept, as AWS adds more without notice.
  const rest = later.reduceRight((inner, field) => `(?: ${field.pattern}${inner})?`, '(?: +([^ ].*))?');
  const pattern = new RegExp(`^${fields.map((field) => field.pattern).join(' ')}${rest} *$`, 's');
  const columns = [...[...fields, ...later].flatMap((field) => field.columns), 'extra_fields'];
  const time = columns.indexOf(/\[(\w+)\]/.exec(log.fields)?.[1] ?? '');
  return {
    description: `the format of ${log.name}`,
    columns,
    split: (line) =>
      pattern
        .exec(line)
        ?.slice(1)
        .map((cell, at) => (cell === '-' ? undefined : at === time ? httpDateToIso(cell) : cell)),
  };
}

export function findAccessLog(line: string): LineFormat | undefined {
  const candidates = ACCESS_LOGS.filter((log) => log.start.test(line));
  return candidates.map(compile).find((format) => format.split(line));
}
