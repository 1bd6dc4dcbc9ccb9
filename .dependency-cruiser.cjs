/** The folders under src/ that each folder may import, besides itself. */
const MAY_IMPORT = {
  core: [],
  system: ['core'],
  formats: ['core', 'system'],
  workspace: ['core', 'system'],
  agents: ['core', 'system'],
  runtime: ['core', 'system', 'formats', 'workspace', 'agents'],
  cli: ['core', 'system', 'formats', 'runtime'],
  editor: ['core', 'system', 'formats', 'runtime'],
};

/** The rooms of each folder, innermost first. A room imports only those before it, so no two can form a cycle. */
const ROOMS = {
  core: [
    ...['base', 'contract', 'model', 'events', 'proof'],
    ...['rules/common', 'rules/review', 'rules/planning', 'rules/execution', 'rules', 'inputs', 'views'],
  ],
  workspace: [
    'git',
    'snapshots',
    'history',
    'toolchain',
    'runners',
    'checks',
    'copies',
    'delivery',
    'source',
    'signs',
    'guard',
    'replay',
    'contrast',
  ],
  runtime: [
    'store',
    'supervisor',
    'effects',
    'notify',
    'driver',
    'github',
    'preflight',
    'shipping',
    'commands',
    'queue',
  ],
};

const filesIn = (folder, rooms) => `^src/${folder}/(${rooms.join('|')})/[^/]+$`;

const roomRules = Object.entries(ROOMS).flatMap(([folder, rooms]) => [
  {
    name: `${folder}-has-no-file-outside-its-rooms`,
    severity: 'error',
    from: {},
    to: { path: `^src/${folder}/`, pathNot: filesIn(folder, rooms) },
  },
  ...rooms.map((room, index) => ({
    name: `${folder}/${room}-imports-inward`,
    severity: 'error',
    from: { path: filesIn(folder, [room]) },
    to: { path: `^src/${folder}/`, pathNot: filesIn(folder, rooms.slice(0, index + 1)) },
  })),
]);

module.exports = {
  forbidden: [
    ...Object.entries(MAY_IMPORT).map(([folder, allowed]) => ({
      name: `${folder}-imports-inward`,
      severity: 'error',
      from: { path: `^src/${folder}/` },
      to: { path: '^(src|webview|test)/', pathNot: `^src/(${[folder, ...allowed].join('|')})/` },
    })),
    ...roomRules,
    {
      name: 'front-ends-and-reports-read-only-summaries',
      severity: 'error',
      from: { path: '^src/(cli/|editor/|extension\\.ts$|formats/(report/|plan/|plan-document\\.ts$))' },
      to: {
        path: [
          '^src/core/(events|proof|rules|inputs|views)/',
          '^src/core/model/(run|work-state|lookup|usage|evidence)\\.ts$',
          '^src/runtime/(store/(runs|store|journal)\\.ts$|effects/|shipping/)',
        ],
        pathNot: '^src/core/views/(summary|status-json|terms)\\.ts$',
      },
    },
    { name: 'core-knows-no-node', severity: 'error', from: { path: '^src/core/' }, to: { dependencyTypes: ['core'] } },
    {
      name: 'only-the-editor-imports-vscode',
      severity: 'error',
      from: { path: '^(src|webview)/', pathNot: '^src/(editor/|extension\\.ts$)' },
      to: { path: '^vscode$|@types/vscode/' },
    },
    {
      name: 'webview-imports-only-message-types',
      severity: 'error',
      from: { path: '^webview/' },
      to: { path: '^src/', pathNot: '^src/editor/plan-panel/messages\\.ts$' },
    },
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
