parser grammar SettingsParser;
options { tokenVocab = SettingsLexer; }

settings: setting* EOF;
setting: KEY IS VALUE | SPIN (THERE | BACK)*;
