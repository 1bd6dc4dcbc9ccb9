/** Something that the person should know and need not answer. Code goes by `code`, and never by the words. */
export interface Notice {
  code:
    | 'agent-switched'
    | 'amended'
    | 'check-held'
    | 'check-left-out'
    | 'effort-lowered'
    | 'flaky'
    | 'install-failed'
    | 'left-to-review'
    | 'notify-failed'
    | 'overlap'
    | 'permission-refused'
    | 'plan-approved'
    | 'proof-removed'
    | 'serial'
    | 'unknown-replay'
    | 'unread-note'
    | 'work-lost'
    | 'work-recovered'
    | 'unstartable-check'
    /** From a version 1 journal, whose notices had no code. */
    | 'other';
  text: string;
}
