# Database clients and migration tools. SQL on the line is judged by `reading-sql` in ../texts.yaml.

programs:
  psql|pgcli: {options: [-h|--host:<localhost>, -U|--username:<deploy>, -d|--dbname:<app>, -p|--port:<5432>]}
  mysql|mariadb|mycli: {options: [-h|--host:<localhost>, -u|--user:<deploy>, -D|--database:<app>, -p|--password:<secret>]}
  sqlite3|duckdb:
    flag-style: words
    options: [-header|-column|-json|-csv|-line|-list|-table|-box|-markdown|-batch|-noheader|-bail, -separator:<:>]
  redis-cli|valkey-cli:
    subcommands: 1
    fixed-order: true
    options: [-h:<localhost>, -p:<6379>, -n:<0>, -a:<secret>, -u:<redis://localhost>, --raw|--tls|-c|--no-auth-warning]
  mysqladmin|pg_ctl|flyway|liquibase|dbmate|sqlx|diesel|dbt: {subcommands: 1}
  alembic: {subcommands: 1, ecosystem: python, options: [-c|--config:<alembic.ini>]}
  prisma: {subcommands: 1, ecosystem: node}
  drizzle-kit|knex|sequelize|sequelize-cli|typeorm: {subcommands: 1, ecosystem: node}

commands:
  loses-work:
    - psql -c|--command:{!reading-sql}<'DROP TABLE users'>
    - psql -f|--file:<drop.sql>
    - psql|pgcli <app>
    - mysql|mariadb|mycli -e|--execute:{!reading-sql}<'DROP TABLE users'>
    - mysql|mariadb|mycli <app>
    - sqlite3|duckdb <app.db> {!reading-sql}<'DROP TABLE users'>
    - duckdb -c|-s:{!reading-sql}<'DROP TABLE users'>
    - sqlite3|duckdb <app.db>
    - sqlcmd -Q|-q:{!reading-sql}<'DROP TABLE users'>
    - clickhouse-client -q|--query:{!reading-sql}<'DROP TABLE users'>
    - sqlcmd|clickhouse-client|cqlsh|sqlplus
    - mongo|mongosh --eval:{!reading-mongo}<'db.dropDatabase()'>
    - mongo|mongosh <drop.js>
    - redis-cli|valkey-cli flushall|flushdb|FLUSHALL|FLUSHDB
    - redis-cli|valkey-cli del|unlink|set|hset|hdel|expire|rename|lpop|rpop|ltrim|srem|zrem|shutdown|eval <user>
    - redis-cli|valkey-cli DEL|UNLINK|SET|HSET|HDEL|EXPIRE|RENAME|LPOP|RPOP|LTRIM|SREM|ZREM|SHUTDOWN|EVAL <user>
    - redis-cli|valkey-cli incr|decr|lpush|rpush|sadd|zadd|mset|setex|INCR|DECR|LPUSH|RPUSH|SADD|ZADD|MSET|SETEX <user>
    - dropdb|dropuser <app>
    - pg_restore|mongorestore|mongoimport|mysqlimport <app.dump>
    - mysqladmin drop|shutdown|kill|password <app>
    - prisma migrate reset
    - prisma db push --force-reset|--accept-data-loss
    - prisma db execute
    - alembic downgrade <base>
    - drizzle-kit drop
    - knex migrate:rollback|migrate:down
    - sequelize|sequelize-cli db:drop|db:migrate:undo|db:migrate:undo:all|db:seed:undo:all
    - typeorm schema:drop|migration:revert|query
    - flyway|liquibase|dbmate clean|undo|drop|drop-all|dropAll|rollback|down
    - sqlx|diesel database drop|reset
    - sqlx|diesel migrate|migration revert|redo
  runs-code-indirectly:
    - sqlite3|duckdb -init|-cmd:<script.sql>
  runs-project-script:
    - prisma db seed
    - knex seed:run
    - sequelize|sequelize-cli db:seed|db:seed:all
  harmless:
    - psql -c|--command:{reading-sql}<'SELECT 1'>
    - psql -l|--list|-V
    - mysql|mariadb|mycli -e|--execute:{reading-sql}<'SELECT 1'>
    - mysql|mariadb -V
    - sqlite3|duckdb *<app.db> {reading-sql}<'SELECT 1'>
    - sqlite3|duckdb -readonly|-version <app.db>
    - duckdb -c|-s:{reading-sql}<'SELECT 1'>
    - sqlcmd -Q|-q:{reading-sql}<'SELECT 1'>
    - clickhouse-client -q|--query:{reading-sql}<'SELECT 1'>
    - mongo|mongosh --eval:{reading-mongo}<'db.users.find()'>
    - redis-cli|valkey-cli ping|get|mget|keys|scan|info|ttl|type|exists|dbsize|hget|hgetall|hkeys|llen|lrange|monitor
    - redis-cli|valkey-cli PING|GET|MGET|KEYS|SCAN|INFO|TTL|TYPE|EXISTS|DBSIZE|HGET|HGETALL|HKEYS|LLEN|LRANGE|MONITOR
    - redis-cli|valkey-cli smembers|scard|zrange|zcard|strlen|xrange|xlen|SMEMBERS|SCARD|ZRANGE|ZCARD|STRLEN|XRANGE|XLEN
    - redis-cli|valkey-cli client|slowlog|memory|CLIENT|SLOWLOG|MEMORY list|get|usage|stats|LIST|GET|USAGE|STATS
    - redis-cli|valkey-cli --scan|--bigkeys|--stat|--latency
    - pg_dump|pg_dumpall|pg_isready|pg_config|mysqldump|mysqlshow|mongodump|mongoexport|mongostat|sqlfluff|createdb
    - pg_restore -l|--list <app.dump>
    - mysqladmin ping|status|processlist|version|variables
    - pg_ctl status
    - prisma generate|validate|format|version|init|studio|debug
    - prisma migrate status|diff
    - alembic current|history|heads|branches|show|check|revision|init|merge
    - drizzle-kit generate|check|studio|export
    - knex migrate:status|migrate:list|migrate:make|migrate:currentVersion|seed:make
    - sequelize|sequelize-cli db:migrate:status|migration:generate|model:generate
    - typeorm migration:show|migration:generate|migration:create|schema:log
    - flyway|liquibase|dbmate info|status|validate|history|new|diff
    - sqlx|diesel migrate|migration info|list|add|generate|pending
    - dbt compile|parse|ls|list|debug|deps|test|docs

incidental:
  changes-infrastructure:
    - prisma migrate deploy|dev|resolve
    - prisma db push
    - alembic upgrade|stamp <head>
    - drizzle-kit push|migrate
    - knex migrate:latest|migrate:up
    - sequelize|sequelize-cli db:migrate|db:create
    - typeorm migration:run|schema:sync
    - flyway|liquibase|dbmate migrate|update|up|repair|baseline
    - sqlx|diesel migrate|migration run
    - dbt run|build|seed|snapshot|run-operation
    - redis-cli|valkey-cli config|CONFIG set|SET|rewrite|REWRITE
    - createuser <deploy>
  loses-work:
    - prisma db pull
  changes-machine:
    - pg_ctl start|stop|restart|reload
