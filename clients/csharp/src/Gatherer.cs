using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using MessagePack;

namespace Footing;

/// <summary>Gathers a tick's rows into one call for each world.</summary>
internal sealed class Gatherer(Router router)
{
    /// <summary>The most that a row's value takes, and room for the rest of a request with the longest name.</summary>
    private const int ValueBytes = 9, HeaderBytes = 300;

    private readonly List<IRun> runs = [];
    /// <summary>Each world's last run. Worlds don't affect each other, so their rows may come interleaved.</summary>
    private readonly Dictionary<string, IRun> open = [];
    private Timer? soon;

    private interface IRun
    {
        Call ToCall();
    }

    public Task<TResult> Add<TRow, TResult>(World world, string method, TRow row, Codec<TRow> rows, Codec<TResult> results)
        where TRow : struct, IWireRow
    {
        var options = router.Options;
        int size = 1 + ValueBytes * row.Length;
        if (open.GetValueOrDefault(world.Name) is not Run<TRow, TResult> run || run.Method != method ||
            run.Rows.Count == options.RowsPerCall || run.Bytes + size > options.MessageBytes)
        {
            runs.Add(open[world.Name] = run = new(world, method, rows, results));
        }
        var outcome = new TaskCompletionSource<TResult>(TaskCreationOptions.RunContinuationsAsynchronously);
        run.Rows.Add((row, outcome));
        run.Bytes += size;
        if (options.AutoFlush) soon ??= new(_ => { lock (router.Gate) Flush(); }, null, 1, Timeout.Infinite);
        return outcome.Task;
    }

    public void Flush()
    {
        soon?.Dispose();
        soon = null;
        foreach (var run in runs) router.Send(run.ToCall());
        runs.Clear();
        open.Clear();
    }

    private sealed record Answer<TResult>(Codec<TResult[]> Codec) : WireMap
    {
        public TResult[] Rows { get; private set; } = [];

        internal override void Visit(ref Keys k) => Rows = k.Key("rows", Rows, Codec);
    }

    private sealed class Run<TRow, TResult>(World world, string method, Codec<TRow> rows, Codec<TResult> results) : IRun
    {
        public string Method => method;
        public List<(TRow Row, TaskCompletionSource<TResult> Outcome)> Rows { get; } = [];
        public int Bytes { get; set; } = HeaderBytes;

        public Call ToCall()
        {
            var codec = Codecs.MapOf(() => new Answer<TResult>(Codecs.ArrayOf(results)));
            return new Call<Answer<TResult>>(method, world.Name, Write, codec, world.Timeout) { OnOutcome = Share };
        }

        private void Write(ref MessagePackWriter writer)
        {
            writer.WriteMapHeader(2);
            writer.Write("world");
            writer.Write(world.Name);
            writer.Write("rows");
            writer.WriteArrayHeader(Rows.Count);
            foreach (var (row, _) in Rows) rows.Write(ref writer, row);
        }

        private void Share(Answer<TResult> answer, FootingException? error)
        {
            if (error is null && answer.Rows.Length != Rows.Count)
                error = new(ErrorCode.Protocol, $"{method} got {answer.Rows.Length} results for {Rows.Count} rows", mayHaveRun: true);
            for (int i = 0; i < Rows.Count; i++)
            {
                if (error is null) Rows[i].Outcome.SetResult(answer.Rows[i]);
                else Rows[i].Outcome.SetException(error);
            }
        }
    }
}
