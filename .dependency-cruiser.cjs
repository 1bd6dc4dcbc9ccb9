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
    'base', // Errors with their remedy codes, text, and masking
    'contract', // The contract, its validation and its graph
    'model', // The Run, and the types and tables of decisions, steps, replies and agents
    'events', // What each event does to a run, and the upgrade from version 1
    'proof', // The rows of the proof
    'rules/common', // What every rule is built from: moves, calls, budgets and waits
    'rules/review', // Rounds and the ledger
    'rules/planning', // From a goal to a contract
    'rules/execution', // From the baseline to the close
    'rules', // The loop and the audit
    'inputs', // What follows from an answer, a request or a result. decide.ts is the engine's face.
    'views', // The summary, the brief, and the actions that apply
  ],
  workspace: [
    'git', // Git's plumbing, and merges of trees
    'snapshots', // From files to trees, and back
    'history', // Commits and stashes that arrived or were lost, and their recovery
    'toolchain', // Detecting a project's checks, build and granted commands
    'runners', // Reading test runners' reports
    'checks', // Running a check and judging it
    'copies', // Worktrees and scratch copies, with their dependencies
    'delivery', // Commits, hooks and pull requests
    'source', // Reading code and tests
    'signs', // The signs of a shortcut
    'guard', // Inspecting a change
    'replay', // The old tests on the new source
    'contrast', // The new tests on the old source
  ],
  runtime: [
    'store', // The journal on disk, and the lock
    'supervisor', // Starting and ending processes
    'effects', // Carrying out each kind of step, and telling whose a change is
    'notify', // The notify command, and ntfy
    'driver', // The loop, and other processes' requests
    'github', // Issues, CI and review comments, through gh
    'preflight', // What is found out before a run starts
    'shipping', // The tree and the message that a ship delivers
    'commands', // What the front ends call
    'queue', // The queue, which only starts ordinary runs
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
