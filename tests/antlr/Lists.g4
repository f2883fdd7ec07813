// Lists that nest at each item, and lists whose items are ambiguous up to the end of the input.
grammar Lists;

import Letters;

program: WORD program? | program ';';
postfix: value+ EOF;
value: value value '+' | WORD;
