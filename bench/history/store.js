import { openKafkaLog, openSqliteLog } from '#log';

export const openStore = async ({ data, kafka, prefix }) =>
  kafka
    ? openKafkaLog({ brokers: [kafka], topicPrefix: prefix, partitions: 3, logger: { warn() {} } })
    : openSqliteLog(data);
