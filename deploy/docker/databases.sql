-- For psql 15 or newer, as a superuser: a role and a database for each service, which no other role can open.
\set ON_ERROR_STOP on

\getenv admission_password ADMISSION_PASSWORD
\getenv provisioner_password PROVISIONER_PASSWORD
\getenv scheduler_password SCHEDULER_PASSWORD
\getenv reporter_password REPORTER_PASSWORD

begin;
create role admission login password :'admission_password';
create role provisioner login password :'provisioner_password';
create role scheduler login password :'scheduler_password';
create role reporter login password :'reporter_password';
commit;

create database admission owner admission;
create database provisioner owner provisioner;
create database scheduler owner scheduler;
create database reporter owner reporter;

revoke all on database admission, provisioner, scheduler, reporter from public;
