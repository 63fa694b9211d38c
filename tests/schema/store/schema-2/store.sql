-- A server's store at schema 2, which every later release must open. Never edit this folder.
-- It is ../schema-1's, migrated and with values in the new columns, so that folder has its spec.
PRAGMA application_id = 0x74756e65;
PRAGMA user_version = 2;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE spec (
    id INTEGER PRIMARY KEY,
    document TEXT NOT NULL UNIQUE
);
INSERT INTO spec VALUES(1,'{"source":"k.c","shape":{"N":4},"knobs":{"X":[1,0,3,4,5,6],"T":{"split":"N","parts":2}},"constraints":["X == 1 or T[1] == 1"],"args":[{"name":"y","type":"int","size":"N","role":"out"},{"name":"x","type":"int","size":"N"}],"flops":"N","timeout":0.5}');
INSERT INTO spec VALUES(2,'{"name":"gain","language":"command","run":["echo","{G}"],"knobs":{"G":[-4,12]},"objective":{"name":"gain","goal":"maximize"},"board":"uno"}');
CREATE TABLE task (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kernel TEXT NOT NULL,
    version TEXT NOT NULL,
    shape TEXT NOT NULL,
    device TEXT NOT NULL,
    compiler TEXT NOT NULL,
    origin TEXT NOT NULL, -- Empty unless imported.
    generation INTEGER NOT NULL,
    opened_at REAL NOT NULL,
    doubted INTEGER NOT NULL,
    spec INTEGER REFERENCES spec,
    backend TEXT,
    macro_prefix TEXT,
    objective TEXT,
    maximize INTEGER NOT NULL,
    flops REAL NOT NULL,
    default_config TEXT,
    reference_candidate TEXT,
    device_json TEXT,
    details TEXT, finished INTEGER NOT NULL DEFAULT 1,
    UNIQUE (kernel, shape, device, version, compiler, origin, generation)
);
INSERT INTO task VALUES(1,'k','03a75cc4534f83e3f037aae324f89d01c06c76109ef8697cb6f5b84f15b6dfa3','{"N":4}','AMD EPYC (x86_64 avx512f 235816de)','gcc (Debian 12.2.0-14+deb12u1) 12.2.0','',0,1798889832.7514839172,0,1,'cpu','',NULL,0,4.0,'{"T":[4,1],"X":1}','{"T":[4,1],"X":1}','{"backend":"cpu","model":"AMD EPYC","abi":"x86_64-linux-gnu","features":"adx aes avx avx2 avx512bf16 avx512bitalg avx512bw avx512cd avx512dq avx512f avx512ifma avx512vbmi avx512vbmi2 avx512vl avx512vnni avx512vp2intersect avx512vpopcntdq avxvnni bmi bmi2 cx16 f16c fma gfni lzcnt movbe pclmul popcnt prfchw sahf sha sse3 sse4.1 sse4.2 sse4a ssse3 vaes vpclmulqdq"}',NULL,1);
INSERT INTO task VALUES(2,'k','03a75cc4534f83e3f037aae324f89d01c06c76109ef8697cb6f5b84f15b6dfa3','{"N":4}','AMD EPYC (x86_64 avx512f 235816de)','gcc (Debian 12.2.0-14+deb12u1) 12.2.0','',1,1798889834.2796862125,0,1,'cpu','',NULL,0,4.0,'{"T":[4,1],"X":1}','{"T":[4,1],"X":1}','{"backend":"cpu","model":"AMD EPYC","abi":"x86_64-linux-gnu","features":"adx aes avx avx2 avx512bf16 avx512bitalg avx512bw avx512cd avx512dq avx512f avx512ifma avx512vbmi avx512vbmi2 avx512vl avx512vnni avx512vp2intersect avx512vpopcntdq avxvnni bmi bmi2 cx16 f16c fma gfni lzcnt movbe pclmul popcnt prfchw sahf sha sse3 sse4.1 sse4.2 sse4a ssse3 vaes vpclmulqdq"}',NULL,1);
INSERT INTO task VALUES(3,'gain','42f9b2036d7edfa664a0768f9bfbe71c75da84aa87eb46231b359b34f6e106b7','{}','uno','','',0,1798889834.9157943726,0,2,'board','','gain',1,0.0,'{"G":-4}',NULL,'{"backend":"board","model":"uno","abi":"x86_64-linux-gnu","features":""}',NULL,1);
INSERT INTO task VALUES(4,'blur','779e6a4a95df9c39331b4cf0241e0a7e2ed6099ea03931de235856f7ae2129d7','{"size_0":640,"size_1":480}','Big GPU','','kernel_tuner',0,0.0,0,NULL,NULL,NULL,NULL,0,0.0,NULL,NULL,NULL,NULL,1);
INSERT INTO task VALUES(5,'dense','96a296d224f285c67bee93c30f8a309157f0daa35dc5b87e410b78630a09cfc7','{"arg0_0":8,"arg0_1":16,"arg0_float32":1}','llvm','','autotvm',0,1600000000.0,0,NULL,NULL,NULL,NULL,0,0.0,NULL,NULL,NULL,NULL,1);
INSERT INTO task VALUES(6,'k','03a75cc4534f83e3f037aae324f89d01c06c76109ef8697cb6f5b84f15b6dfa3','{"N":8}','AMD EPYC (x86_64 avx512f 235816de)','gcc (Debian 12.2.0-14+deb12u1) 12.2.0','',0,1798889834.2796862125,1,1,'cpu','',NULL,0,8.0,'{"T":[8,1],"X":1}','{"T":[8,1],"X":1}','{"backend":"cpu","model":"AMD EPYC","abi":"x86_64-linux-gnu","features":"adx aes avx avx2 avx512bf16 avx512bitalg avx512bw avx512cd avx512dq avx512f avx512ifma avx512vbmi avx512vbmi2 avx512vl avx512vnni avx512vp2intersect avx512vpopcntdq avxvnni bmi bmi2 cx16 f16c fma gfni lzcnt movbe pclmul popcnt prfchw sahf sha sse3 sse4.1 sse4.2 sse4a ssse3 vaes vpclmulqdq"}',NULL,0);
CREATE TABLE trial (
    id INTEGER PRIMARY KEY, -- The order of arrival.
    task INTEGER NOT NULL REFERENCES task,
    config TEXT NOT NULL,
    status TEXT NOT NULL,
    cost REAL, -- A cost: lower is better. Null for a failure.
    rank REAL, -- Null unless it may win.
    confirmed INTEGER NOT NULL,
    dissents INTEGER NOT NULL,
    samples BLOB, -- Little-endian doubles.
    incumbent TEXT,
    limit_s REAL NOT NULL,
    launch TEXT,
    worker TEXT,
    build_ms REAL NOT NULL,
    wall_ms REAL NOT NULL,
    measured_at REAL NOT NULL,
    record_hash BLOB, -- Null unless imported.
    message TEXT,
    record TEXT
, run_ns REAL, metrics TEXT, time_ns REAL AS (cost), audit TEXT, assumptions TEXT, memory_limit REAL NOT NULL DEFAULT 0, suspect INTEGER NOT NULL DEFAULT 0);
INSERT INTO trial VALUES(1,1,'{"T":[4,1],"X":1}','ok',1069956.625,1069956.625,1,0,X'000000a0f25a3041000000a0705a3041000000a084533041000000a021dc3041000000a08f513041000000a0b5453041000000a0c6503041000000a053513041000000a04f703041',NULL,0.0,'cfae835305013c5f5e2fe1d41b70627b48ca0d8d351947b46882e98162e6b9a1','rack1',126.27146299999999712,21.753025000000000943,1798889833.0114800929,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0.0,0);
INSERT INTO trial VALUES(2,2,'{"T":[4,1],"X":1}','ok',1085057.3749999999999,1085057.3749999999999,1,0,X'00000060e0463041000000b007dc4b4100000060db8e304100000060de93304100000060c8a5304100000060928b304100000060278e30410000006034583041',NULL,0.0,'cfae835305013c5f5e2fe1d41b70627b48ca0d8d351947b46882e98162e6b9a1','rack1',164.64823799999999209,20.547046000000001697,1798889834.15609169,NULL,NULL,NULL,NULL,NULL,'7e71b5b02e23b0ae','x is aligned to 16 bytes.',0.0,0);
INSERT INTO trial VALUES(3,2,'{"T":[2,2],"X":1}','ok',2070678.0,2070678.0,0,0,X'00000000a0983f410000000084c43f4100000000a67c4441000000005ec23f410000000090903f410000000028bf3f41000000008c983f41',NULL,0.0,'c17ba7bbc87b35112b87ac621d043f94a598df14f461c6df8c13064d4a180419','rack1',72.892073999999993814,25.432968999999999936,1798889833.4532713889,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0.0,0);
INSERT INTO trial VALUES(4,2,'{"T":[1,4],"X":1}','ok',4084189.5,4084189.5,0,0,X'00000000b0d2614100000080ec6e594100000000ba2c4f4100000000ee214f4100000000652c4f410000008078254f410000008023974f41',NULL,0.0,'d2bea78edc575ed47cf5485c4769ddccfbb4a496e854cbb339eec225a4d37e84','rack1',80.418368000000000957,41.371808999999998947,1798889833.5033106804,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0.0,0);
INSERT INTO trial VALUES(5,2,'{"T":[4,1],"X":0}','timeout',NULL,NULL,0,0,NULL,NULL,0.5,'45a1e4c1b0cd0c687d41567153308728266b16cc15a14ec4526f4882e221b807','rack1',103.03617199999999343,500.87397099999998316,1798889834.1149983405,NULL,'it was still running after 500 ms; if it needs longer, raise the spec''s "timeout"',NULL,NULL,NULL,NULL,NULL,0.0,0);
INSERT INTO trial VALUES(6,2,'{"T":[4,1],"X":3}','crash',NULL,NULL,0,0,NULL,NULL,0.0,'fd08aa37471d0fbc0415a68564faca6a3958c1b03664e18a0557f4448651d832','rack1',104.07236899999999479,0.63867899999999999671,1798889834.1178622246,NULL,'Aborted (SIGABRT)',NULL,NULL,NULL,NULL,NULL,1073741824.0,1);
INSERT INTO trial VALUES(7,2,'{"T":[4,1],"X":5}','build_error',NULL,NULL,0,0,NULL,NULL,0.0,NULL,NULL,47.681949000000003026,0.0,1798889834.5321836471,NULL,replace('k.c:5:2: error: #error "five does not build"\n    5 | #error "five does not build"\n      |  ^~~~~\n','\n',char(10)),NULL,NULL,NULL,NULL,NULL,0.0,0);
INSERT INTO trial VALUES(8,2,'{"T":[4,1],"X":4}','wrong',NULL,NULL,0,0,NULL,NULL,0.0,'d5dbdae715d2e50794959a75ceba0227c0d0c10a8fdf39ffff56aabc4bb37935','rack1',84.079704000000006656,1.8559950000000000613,1798889834.5476083755,NULL,'''y'' is wrong in 4 of 4 elements; worst at index 0: got 31, expected 30',NULL,NULL,NULL,'7e71b5b02e23b0ae',NULL,0.0,0);
INSERT INTO trial VALUES(9,2,'{"T":[4,1],"X":6}','slow',102190446.0,NULL,0,0,NULL,'{"T":[4,1],"X":1}',0.0,'37982b9866ac43d69772cbc7939cb2e72f6d46ccd820d14cb784218802876c76','rack1',120.41797800000000506,117.45788600000000201,1798889834.7416276931,NULL,'stopped after 102 ms, far behind the best',NULL,NULL,NULL,NULL,NULL,0.0,0);
INSERT INTO trial VALUES(10,3,'{"G":-4}','ok',4.0,4.0,0,0,NULL,NULL,0.0,'d59d747923237ce2ba5f09807ad007bb086b89ff99014c908329c91ec772bacc','rack2',1.5451390000000000402,25.373409999999999796,1798889834.9637858867,NULL,NULL,NULL,12686705.0,'{"gain":-4.0}',NULL,NULL,0.0,0);
INSERT INTO trial VALUES(11,3,'{"G":12}','ok',-12.0,-12.0,1,0,X'00000000000028c000000000000028c0',NULL,0.0,'0d89639f95e02e084e939951add5d6f9426a7ca8cd9735658fcf14658d0bc1d8','rack2',2.6385700000000000819,20.509108999999998701,1798889835.0190544128,NULL,NULL,NULL,0.0,'{"gain":12.0}',NULL,NULL,0.0,0);
INSERT INTO trial VALUES(12,4,'{"x":1}','ok',8230000.0,8230000.0,0,0,X'00000000d0475f410000000068825f41',NULL,0.0,NULL,NULL,70.500000000000000001,0.0,0.0,X'34446262c767aa9cb3bddff4c5f29d761afcaf56eb9476659e3e78b08003a5dc',NULL,'{"x":1,"time":8.23,"times":[8.2,8.26],"compile_time":70.5}',NULL,NULL,NULL,NULL,0.0,0);
INSERT INTO trial VALUES(13,4,'{"x":2}','build_error',NULL,NULL,0,0,NULL,NULL,0.0,NULL,NULL,0.0,0.0,0.0,X'07d2001bed3c39f322c4ed8786db01e25e0cfd2c7cff05532991b31b731e639e','CompilationFailedConfig','{"x":2,"time":"CompilationFailedConfig"}',NULL,NULL,NULL,NULL,0.0,0);
INSERT INTO trial VALUES(14,5,'{"tile":[-1,4]}','ok',2000000.0,2000000.0,0,0,X'0000000080842e410000000060e34641',NULL,0.0,NULL,NULL,0.0,0.0,1600000000.0,X'8bd14242b0f0be6849c80003a4f615d3e8e311de946cb20db50c3424ea263524',NULL,'{"input": ["llvm", "dense", [["TENSOR", [8, 16], "float32"]], {}], "config": {"index": 3, "code_hash": null, "entity": [["tile", "sp", [-1, 4]]]}, "result": [[0.001, 0.003], 0, 1.0, 1600000000], "version": 0.2}',NULL,NULL,NULL,NULL,0.0,0);
INSERT INTO trial VALUES(15,6,'{"T":[8,1],"X":1}','ok',1085057.3749999999999,1085057.3749999999999,0,0,NULL,NULL,0.0,NULL,'rack1',164.64823799999999209,20.547046000000001697,1798889834.15609169,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0.0,0);
INSERT INTO trial VALUES(16,6,'{"T":[8,1],"X":4}','wrong',NULL,NULL,0,1,NULL,NULL,0.0,NULL,'rack1',84.079704000000006656,1.8559950000000000613,1798889834.5476083755,NULL,'''y'' is wrong in 8 of 8 elements; worst at index 0: got 31, expected 30',NULL,NULL,NULL,NULL,NULL,0.0,0);
CREATE TABLE job (
    id INTEGER PRIMARY KEY,
    finished INTEGER NOT NULL,
    status TEXT,
    request TEXT
);
INSERT INTO job VALUES(1,1,'{"id":1,"revision":6,"state":2,"owner":"admin","trials":1,"elapsed_s":0.256,"notes":["k has no reference, so outputs are checked against those of X=1 T=4,1"],"tasks":[{"id":1,"kernel":"k","shape":"{\"N\":4}","device":"AMD EPYC (x86_64 avx512f 235816de)","ok":1,"space_size":8,"best_ns":1069956.625,"best_config":"X=1 T=4,1","stop_reason":"the budget of 1 trials is spent"}]}','{"nonce":6119643461811099,"files":[{"path":"0/k.json","digest":"b4a83ed90ae638f15ddb5c4867b91136f6cf21efda3c0dbec5d6f56f3b97b1aa"},{"path":"0/k.c","digest":"90afa337f92a16452b2d1afde31584e2cd51c2765aabe51ddd18c1134a999df4"}],"specs":["0/k.json"],"trials":1}');
INSERT INTO job VALUES(2,1,'{"id":2,"revision":10,"state":2,"owner":"admin","trials":5,"elapsed_s":1.024,"notes":["k has no reference, so outputs are checked against those of X=1 T=4,1"],"tasks":[{"id":2,"kernel":"k","shape":"{\"N\":4}","device":"AMD EPYC (x86_64 avx512f 235816de)","ok":3,"crash":1,"timeout":1,"space_size":8,"best_ns":1085057.375,"best_config":"X=1 T=4,1","stop_reason":"the budget of 5 trials is spent"}]}','{"nonce":309815580526795,"files":[{"path":"0/k.json","digest":"b4a83ed90ae638f15ddb5c4867b91136f6cf21efda3c0dbec5d6f56f3b97b1aa"},{"path":"0/k.c","digest":"90afa337f92a16452b2d1afde31584e2cd51c2765aabe51ddd18c1134a999df4"}],"specs":["0/k.json"],"strategy":"exhaustive","trials":5,"fresh":true,"no_cutoff":true}');
INSERT INTO job VALUES(3,1,'{"id":3,"revision":7,"state":2,"owner":"admin","elapsed_s":0.461,"notes":["k has no reference, so outputs are checked against those of X=1 T=4,1"],"tasks":[{"id":2,"kernel":"k","shape":"{\"N\":4}","device":"AMD EPYC (x86_64 avx512f 235816de)","ok":3,"slow":1,"wrong":1,"crash":1,"timeout":1,"build_error":1,"resumed":5,"space_size":8,"best_ns":1085057.375,"best_config":"X=1 T=4,1","stop_reason":"every valid configuration has been tried"}]}','{"nonce":3174771695814915,"files":[{"path":"0/k.json","digest":"b4a83ed90ae638f15ddb5c4867b91136f6cf21efda3c0dbec5d6f56f3b97b1aa"},{"path":"0/k.c","digest":"90afa337f92a16452b2d1afde31584e2cd51c2765aabe51ddd18c1134a999df4"}],"specs":["0/k.json"],"strategy":"exhaustive"}');
INSERT INTO job VALUES(4,1,'{"id":4,"revision":6,"state":2,"owner":"admin","elapsed_s":0.088,"tasks":[{"id":3,"kernel":"gain","shape":"{}","device":"uno","ok":2,"space_size":2,"best_ns":-12,"objective":"gain","maximize":true,"best_config":"G=12","stop_reason":"every valid configuration has been tried"}]}','{"nonce":8790308764069597,"files":[{"path":"0/gain.json","digest":"b6664ee444dbb078489f3c728084d0a5f2d472ad6b6b881c239d7ee42d0daf1c"}],"specs":["0/gain.json"]}');
INSERT INTO job VALUES(5,0,'{"id":5,"revision":1,"owner":"admin"}','{"nonce":511490961196155,"files":[{"path":"0/k.json","digest":"b4a83ed90ae638f15ddb5c4867b91136f6cf21efda3c0dbec5d6f56f3b97b1aa"},{"path":"0/k.c","digest":"90afa337f92a16452b2d1afde31584e2cd51c2765aabe51ddd18c1134a999df4"}],"specs":["0/k.json"],"devices":["cooled"]}');
CREATE TABLE token (
    name TEXT PRIMARY KEY,
    role TEXT NOT NULL,
    secret_hash TEXT NOT NULL,
    created_at REAL NOT NULL
) WITHOUT ROWID;
INSERT INTO token VALUES('admin','admin','d3993b030b61d89670f5504080d6470ceb0264430a4f9c1240e5ed212668a4a4',1798889831.6942527294);
INSERT INTO token VALUES('ci','client','695475ed20f1012d9bdab937e603150c98801624bb25301463083855a2e7e897',1798889835.1464076042);
INSERT INTO token VALUES('worker','worker','2d40e7f83672e836cbfe97c62bc6dbe4ddae62b673ccb51641169a2405aa6910',1798889831.6881141662);
CREATE TABLE snapshot (sealed INTEGER NOT NULL);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('task',6);
CREATE INDEX task_by_device ON task (kernel, device, origin, opened_at DESC);
CREATE INDEX trial_by_arrival ON trial (task);
CREATE INDEX trial_by_rank ON trial (task, rank, cost) WHERE rank IS NOT NULL;
CREATE UNIQUE INDEX trial_by_config ON trial (task, config) WHERE record_hash IS NULL;
CREATE UNIQUE INDEX trial_by_record ON trial (task, record_hash) WHERE record_hash IS NOT NULL;
CREATE INDEX job_finished ON job (id) WHERE finished;
CREATE INDEX trial_by_audit ON trial (task, audit, rank, cost) WHERE audit IS NOT NULL;
CREATE INDEX task_by_date ON task (kernel, opened_at);
CREATE VIEW task_record AS
SELECT id, kernel, version, shape, device, compiler, nullif(origin, '') AS origin, generation,
    opened_at, finished, doubted, backend, macro_prefix, objective, maximize, flops,
    default_config, reference_candidate, device_json, details,
    (SELECT document FROM spec WHERE spec.id = task.spec) AS spec,
    EXISTS (SELECT 1 FROM trial WHERE task = task.id AND rank IS NOT NULL) AS has_results,
    EXISTS (
        SELECT 1 FROM task AS later
        WHERE later.kernel = task.kernel AND later.shape = task.shape
            AND later.device = task.device AND later.version = task.version
            AND later.compiler = task.compiler AND later.origin = task.origin
            AND later.generation > task.generation
            AND CASE
                WHEN task.doubted
                    OR NOT EXISTS (SELECT 1 FROM trial WHERE task = task.id AND rank IS NOT NULL)
                THEN EXISTS (SELECT 1 FROM trial WHERE task = later.id)
                WHEN EXISTS (SELECT 1 FROM trial WHERE task = later.id AND rank IS NOT NULL)
                THEN later.finished OR later.doubted
                    OR (SELECT count(*) FROM trial WHERE task = later.id)
                        >= (SELECT count(*) FROM trial WHERE task = task.id)
                    OR EXISTS (
                        SELECT 1 FROM trial AS new JOIN trial AS old USING (config)
                        WHERE new.task = later.id AND new.status = 'wrong' AND old.task = task.id
                            AND old.record_hash IS NULL AND old.status = 'ok'
                    )
            END
    ) AS superseded
FROM task;
COMMIT;
