// A longer simulation than the test suite's: npm run simulate -- [RUNS] [SEED]
import { simulate } from '../test/core/support/simulation';

const [runs = 20_000, seed = Date.now()] = process.argv.slice(2).map(Number);
console.log(`Simulating ${runs} runs from seed ${seed}`);
console.table(Object.fromEntries([...simulate({ runs, seed, shrink: true })].sort()));
