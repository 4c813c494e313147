import { compareEdits } from './differential/compare-edits';
import { generateEdits } from './differential/generate';
import { hardCases } from './differential/hard-cases';
import { moduleCases } from './differential/module-cases';

compareEdits(
  { program: 'terraform', awsMajor: 6 },
  { generated: generateEdits(1000), written: hardCases, 'public modules': moduleCases },
);
