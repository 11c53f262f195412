import { signal } from "@preact/signals";

interface Job {
  priority: number;
  isWanted: () => boolean;
  start: () => Promise<unknown>;
  drop: () => void;
}

/** A queue of requests. One that nobody wants by the time that its turn comes is never sent. */
export class Lane {
  readonly running = signal(0);
  private waiting: Job[] = [];

  constructor(private readonly width: number) {}

  /** The lowest priority goes first. */
  add(job: Job): void {
    this.waiting.push(job);
    // The rest of this render may add a job that is more urgent.
    queueMicrotask(() => this.advance());
  }

  clear(): void {
    this.waiting.splice(0).forEach((job) => job.drop());
  }

  private advance(): void {
    this.waiting = this.waiting.filter((job) => job.isWanted() || (job.drop(), false));
    this.waiting.sort((a, b) => a.priority - b.priority);
    for (const job of this.waiting.splice(0, this.width - this.running.peek())) {
      this.running.value++;
      void job.start().finally(() => {
        this.running.value--;
        this.advance();
      });
    }
  }
}
