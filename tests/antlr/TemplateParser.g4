parser grammar TemplateParser;

options { tokenVocab = TemplateLexer; }

template : (TEXT | string | '{' words+=word* '}')* EOF;
string   : STRING;
word     : 'if' name # Condition
         | UNIT      # Unit
         | EXACT     # Nil
         | name      # Variable
         ;
name     : NAME;
