/*
 * Two or three characters, in any letter case, of each word in Latin letters that a detector looks for.
 * A text that has none of a list is not searched for its words, so a new word needs its mark here.
 */

export const DOCUMENT_MARKS = [
  ...'ssn s# s.n soc iti pas dri lic dl d.l d/l pat ühr rmi id nsu fis usw'.split(' '),
  's #',
];
