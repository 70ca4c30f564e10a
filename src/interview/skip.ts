/** A program's skip of a row, with its reason. */
export class Skip {
  constructor(
    /** The end of a sentence. */
    readonly why: string,
    /** Set if the cause may pass, so that the next run should ask again. */
    readonly mayPass: boolean = false,
  ) {}
}
